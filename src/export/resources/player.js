"use strict";
(async () => {
  const $ = (id) => document.getElementById(id);
  const BEAT = 600, MARGIN = 16, LEGIBLE = 0.75, LARGEST_FIT = 1.6, ZOOM_STEP = 1.25;

  async function read(text) {
    if (text.startsWith("{")) return JSON.parse(text);
    const bytes = Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }
  const reel = await read($("reel").textContent);
  const last = reel.captions.length - 1, canvas = $("canvas"), figure = $("figure");
  let step = -1, scene = null, zoom = null, timer = null, wanted = [];
  const shown = [], slots = [];

  // Numbers that mostly grow by little are stored as differences.
  const sums = (list, sum = 0) => list.map((difference) => (sum += difference));
  const [stampOf, xs, ys, slotOf, pieceOf] = [reel.stampOf, reel.xs, reel.ys, reel.slotOf, reel.pieceOf].map((list) => sums(list));
  const ends = sums(reel.changes);

  function draw(to) {
    if (to < step) [wanted, step] = [[], -1];
    for (let change = ends[step] ?? 0; change < ends[to]; change++) wanted[slotOf[change]] = pieceOf[change];
    step = to;
    for (let slot = 0; slot < Math.max(wanted.length, slots.length); slot++) {
      slots[slot] ??= figure.appendChild(document.createElementNS(figure.namespaceURI, "g"));
      const piece = wanted[slot] ?? 0;
      if (piece === shown[slot]) continue;
      shown[slot] = piece;
      slots[slot].innerHTML = reel.stamps[stampOf[piece]];
      slots[slot].setAttribute("transform", `translate(${xs[piece] / 10} ${ys[piece] / 10})`);
    }
  }

  const fitting = () =>
    Math.min((canvas.offsetWidth - 2) / (scene.box[2] + 2 * MARGIN), (canvas.offsetHeight - 2) / (scene.box[3] + 2 * MARGIN), LARGEST_FIT);
  const scale = () => zoom ?? Math.max(fitting(), LEGIBLE);

  function frame() {
    const [x, y, width, height] = scene.box.map((length, i) => length + (i < 2 ? -MARGIN : 2 * MARGIN));
    figure.setAttribute("viewBox", [x, y, width, height].join(" "));
    figure.setAttribute("width", width * scale());
    figure.setAttribute("height", height * scale());
  }

  function follow(slot) {
    const box = slot.getBoundingClientRect(), sight = canvas.getBoundingClientRect();
    if (box.left < sight.left || box.right > sight.right) canvas.scrollLeft += box.left + box.width / 2 - sight.left - sight.width / 2;
    if (box.top < sight.top || box.bottom > sight.bottom) canvas.scrollTop += box.top + box.height / 2 - sight.top - sight.height / 2;
  }

  function show(to) {
    draw(Math.min(Math.max(to, 0), last));
    scene = reel.scenes.filter((each) => each.first <= step).pop();
    $("legend").innerHTML = reel.stamps[scene.legend];
    $("legend").setAttribute("viewBox", `-2 -2 ${scene.legendSize[0] + 4} ${scene.legendSize[1] + 4}`);
    $("legend").setAttribute("width", scene.legendSize[0] + 4);
    $("caption").textContent = reel.captions[step];
    $("strips").textContent = reel.strips[step];
    $("count").textContent = `${step} / ${last}`;
    $("slider").value = step;
    [...$("code").children].forEach((line, i) => (line.ariaCurrent = i === reel.lines[step] ? "step" : null));
    frame();
    if (reel.foci[step] >= 0) follow(slots[reel.foci[step]]);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(beat, BEAT / $("speed").value) : null;
    $("play").textContent = playing ? "❚❚" : "▶";
  }
  function beat() {
    show(step + 1);
    if (step === last) setPlaying(false);
  }
  function go(to) {
    setPlaying(false);
    show(to);
  }
  function setZoom(to) {
    zoom = to;
    frame();
  }

  // As in the window, any way forward from the finished picture starts again.
  const milestones = reel.milestones.length > 0 ? reel.milestones : reel.captions.map((_, i) => i);
  const actions = {
    first: () => go(0),
    last: () => go(last),
    back: () => go(step - 1),
    next: () => go(step === last ? 0 : step + 1),
    leap: () => go(step === last ? 0 : milestones.find((each) => each > step) ?? last),
    leapBack: () => go(milestones.filter((each) => each < step).pop() ?? 0),
    play() {
      const playing = timer !== null;
      go(step === last ? 0 : step);
      setPlaying(!playing);
    },
    larger: () => setZoom(scale() * ZOOM_STEP),
    smaller: () => setZoom(scale() / ZOOM_STEP),
    fit: () => setZoom(fitting()),
    actual: () => setZoom(1),
  };
  const keys = {
    " ": "play", Home: "first", End: "last", ArrowLeft: "back", PageUp: "back", ArrowRight: "next", PageDown: "next",
    "+": "larger", "=": "larger", "-": "smaller", 9: "fit", 0: "actual",
  };
  const shifted = { back: "leapBack", next: "leap" };

  addEventListener("keydown", (event) => {
    const name = keys[event.key], pressesControl = event.key === " " && event.target.matches?.("button, select");
    if (!name || pressesControl || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    actions[(event.shiftKey && shifted[name]) || name]();
  });
  for (const button of document.querySelectorAll("button")) {
    button.onclick = actions[button.id];
    button.onmousedown = (event) => event.preventDefault(); // so that Space still plays after a click
  }
  $("slider").max = last;
  $("slider").oninput = () => go(Number($("slider").value));
  $("speed").onchange = () => setPlaying(timer !== null);
  const linked = () => Number(/^#(\d+)$/.exec(location.hash)?.[1] ?? reel.start);
  addEventListener("hashchange", () => go(linked()));
  go(linked());
  new ResizeObserver(frame).observe(canvas, { box: "border-box" });
})();
