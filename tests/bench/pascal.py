#!/usr/bin/env python3
"""pascal.py CLI: times `espalier-cli eval` with examples/pascal.ag on generated programs, each twice as long as the last."""
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

GRAMMAR = Path(__file__).resolve().parents[2] / "examples" / "pascal.ag"
SIZES = 2_500, 5_000, 10_000, 20_000
N_RUNS = 7

OPENING = """program Generated(input, output);
const size = 100;
type row = array [1..size] of real;
  point = record x, y: real; tag: char end;
var data: row; origin: point; total: integer;"""

ROUTINE = """function f{n}(var values: row; limit: integer): real;
  var i, count: integer; sum: real; seen: set of 0..99;
  procedure note(amount: real);
  begin
    sum := sum + amount * origin.x;
    count := count + 1
  end;
begin
  sum := 0; count := 0; seen := [];
  for i := 1 to limit do
    if (values[i] > 0) and not (i in seen) then
      note(values[i] / 2)
    else
      seen := seen + [i mod 100];
  while count > 10 do count := count div 2;
  case count of
    0, 1: writeln('few', sum:8:2);
    2: total := total + trunc(f{previous}(data, limit - 1))
  end;
  f{n} := sqrt(abs(sum)) end;"""


def routines(n_lines: int) -> str:
    """Functions of 20 lines, each with a procedure inside it and a call of the one before."""
    bodies = [ROUTINE.format(n=n, previous=max(n - 1, 0)) for n in range(n_lines // 20)]
    return "\n".join([OPENING, *bodies, "begin writeln(f0(data, size)) end."])


def one_scope(n_lines: int) -> str:
    """Half the lines declare constants, types and variables in one block, and the others use them."""
    ns = range(n_lines // 6)
    return "\n".join([
        "program Flat; const", *(f"  c{n} = {n};" for n in ns),
        "type", *(f"  t{n} = 0..c{n};" for n in ns),
        "var", *(f"  v{n}: t{n};" for n in ns),
        "begin", *(f"  v{n} := (v{n * k % len(ns)} + {k}) mod c{n};" for k in (3, 7, 11) for n in ns), "end."])


def measure(cli: str, program: Path) -> float:
    start = time.perf_counter()
    subprocess.run([cli, "eval", GRAMMAR, program], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main(cli: str) -> None:
    shapes: list[Callable[[int], str]] = [routines, one_scope]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "generated.pas")
        for shape in shapes:
            for n_lines in SIZES:
                program.write_text(shape(n_lines))
                times = [measure(cli, program) for _ in range(N_RUNS)]
                print(f"{shape.__name__:10} {n_lines:6} lines: median {statistics.median(times):.3f} s, "
                      f"slowest {max(times):.3f} s of {N_RUNS} runs", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
