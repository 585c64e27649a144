# Data flows down this file. Each folder sees only the libraries that it needs, so a stray include fails to compile.
base_sources = files(
  'base/arena.c', 'base/base.c', 'base/crew.c', 'base/heap.c', 'base/index.c', 'base/install.c', 'base/interner.c',
  'base/quest.c', 'base/relation.c', 'base/run.c', 'base/save.c', 'base/source.c', 'base/table.c', 'base/text.c',
)
expr_sources = files(
  'expr/builtins.c', 'expr/compiler.c', 'expr/format.c', 'expr/lexer.c', 'expr/link.c', 'expr/machine.c', 'expr/map.c',
  'expr/operators.c', 'expr/pattern.c', 'expr/statement.c', 'expr/value.c',
)
grammar_sources = files(
  'grammar/analysis.c', 'grammar/build.c', 'grammar/compact.c', 'grammar/directives.c', 'grammar/equations.c',
  'grammar/grammar.c', 'grammar/growth.c', 'grammar/invent.c', 'grammar/lint.c', 'grammar/load.c', 'grammar/marks.c',
  'grammar/matcher.c',
  'grammar/normal.c', 'grammar/occurrences.c', 'grammar/pass.c', 'grammar/precedence.c', 'grammar/predictive.c',
  'grammar/reader.c', 'grammar/scanner.c', 'grammar/sentences.c', 'grammar/smallest.c', 'grammar/sprawl.c',
  'grammar/transform.c', 'grammar/words.c', 'grammar/writer.c',
  'grammar/import/bison.c', 'grammar/import/bison-lexer.c', 'grammar/import/ebnf-lexer.c',
  'grammar/import/ebnf-patterns.c', 'grammar/import/ebnf-reader.c', 'grammar/import/ebnf-rules.c',
  'grammar/import/import.c', 'grammar/import/jflap.c',
)
parse_sources = files(
  'parse/agents.c', 'parse/atlas.c', 'parse/automaton.c', 'parse/census.c', 'parse/choice.c', 'parse/conflict.c',
  'parse/cyk.c', 'parse/dealer.c', 'parse/drive.c', 'parse/earley.c', 'parse/example.c', 'parse/fischer.c',
  'parse/forest.c', 'parse/glr.c', 'parse/lalr.c', 'parse/leo.c', 'parse/normaltree.c', 'parse/parser.c',
  'parse/pieces.c', 'parse/prophets.c', 'parse/rebuild.c', 'parse/reducer.c', 'parse/rejection.c', 'parse/rivals.c',
  'parse/splice.c', 'parse/stretches.c', 'parse/table.c', 'parse/tree.c', 'parse/unger.c', 'parse/unrank.c',
  'parse/valiant.c',
)
attr_sources = files(
  'attr/alarm.c', 'attr/classes.c', 'attr/demand.c', 'attr/descent.c', 'attr/dfs.c', 'attr/evaluation.c',
  'attr/graph.c', 'attr/induction.c', 'attr/kahn.c', 'attr/knots.c', 'attr/knuth.c', 'attr/matrix.c', 'attr/ordered.c',
  'attr/sequences.c', 'attr/storage.c', 'attr/strong.c', 'attr/verdict.c', 'attr/visits.c', 'attr/witness.c',
)
workspace_sources = files(
  'workspace/samples.c', 'workspace/workspace.c',
)
figure_sources = files(
  'figure/contour.c', 'figure/digraph.c', 'figure/figure.c', 'figure/graphviz.c', 'figure/grid.c', 'figure/ink.c',
  'figure/labels.c', 'figure/layers.c', 'figure/layout.c', 'figure/legend.c', 'figure/painter.c', 'figure/probe.c',
  'figure/theme.c', 'figure/typesetter.c',
)
views_sources = files(
  'views/address.c', 'views/anatomy.c', 'views/arrows.c', 'views/beside.c', 'views/canopy.c', 'views/cellquiz.c',
  'views/cells.c', 'views/circularity.c', 'views/clashes.c', 'views/cnf.c', 'views/columns.c', 'views/compare.c',
  'views/conclusion.c', 'views/copies.c', 'views/cuts.c', 'views/cyk.c', 'views/deeds.c', 'views/dependencies.c',
  'views/diagram.c', 'views/earley.c', 'views/entries.c', 'views/explain.c', 'views/filling.c', 'views/forest.c',
  'views/glow.c', 'views/grammar.c', 'views/grove.c', 'views/gss.c', 'views/itemquiz.c', 'views/ladder.c',
  'views/lanes.c', 'views/lattice.c', 'views/lens.c', 'views/listing.c', 'views/lookups.c', 'views/maptable.c',
  'views/movequiz.c', 'views/offers.c', 'views/overlay.c', 'views/parallel.c', 'views/phrase.c', 'views/plot.c',
  'views/portrait.c', 'views/profile.c', 'views/quiz.c', 'views/race.c', 'views/rejection.c', 'views/replay.c',
  'views/rulebook.c', 'views/sapling.c', 'views/scopes.c', 'views/search.c', 'views/sheet.c', 'views/sketch.c',
  'views/slice.c', 'views/sortquiz.c', 'views/sortwords.c', 'views/stacks.c', 'views/stages.c', 'views/states.c',
  'views/subject.c', 'views/tableau.c', 'views/tape.c', 'views/termtree.c', 'views/tokens.c', 'views/tree.c',
  'views/treeplan.c', 'views/triangle.c', 'views/twins.c', 'views/unger.c', 'views/valiant.c', 'views/values.c',
  'views/view.c', 'views/visits.c', 'views/walkwords.c', 'views/working.c',
)
export_sources = files(
  'export/cairo.c', 'export/dot.c', 'export/export.c', 'export/html.c', 'export/page.c', 'export/press.c',
  'export/reel.c', 'export/svg.c', 'export/tex.c', 'export/tikz.c', 'export/worksheet.c',
)
app_sources = files(
  'app/access.c', 'app/application.c', 'app/canvas.c', 'app/card.c', 'app/clipboard.c', 'app/details.c',
  'app/dialogs.c', 'app/document.c',
  'app/editor.c', 'app/examiner.c', 'app/export.c', 'app/exporttask.c', 'app/files.c', 'app/findbar.c',
  'app/gestures.c', 'app/lectern.c', 'app/legend.c', 'app/model.c', 'app/outcome.c', 'app/player.c', 'app/predict.c',
  'app/recovery.c', 'app/reference.c', 'app/rows.c', 'app/samples.c', 'app/spotlight.c', 'app/strip.c',
  'app/switches.c', 'app/veil.c', 'app/viewport.c', 'app/window.c',
)
cli_sources = files(
  'cli/arguments.c', 'cli/check.c', 'cli/circularity.c', 'cli/eval.c', 'cli/json.c', 'cli/main.c', 'cli/parse.c',
  'cli/report.c', 'cli/show.c', 'cli/table.c', 'cli/transform.c',
)

base_dep = declare_dependency(
  include_directories: '.',
  dependencies: [dependency('gio-2.0', version: '>= 2.74', include_type: 'system'), cc.find_library('m'), dependency('threads')],
)
base_dep = declare_dependency(dependencies: base_dep, link_with: static_library('base', base_sources, dependencies: base_dep))

workspace_dep = base_dep
foreach folder : [
  ['expr', expr_sources, []],
  ['grammar', grammar_sources, dependency('libpcre2-8')],
  ['parse', parse_sources, dependency('gmp')],
  ['attr', attr_sources, []],
  ['workspace', workspace_sources, []],
]
  lib = static_library(folder[0], folder[1], dependencies: [workspace_dep, folder[2]])
  workspace_dep = declare_dependency(link_with: lib, dependencies: workspace_dep)
endforeach

pango_dep = dependency('pangocairo', include_type: 'system')
figure_lib = static_library('figure', figure_sources, dependencies: [base_dep, pango_dep])
views_dep = declare_dependency(
  link_with: [static_library('views', views_sources, dependencies: [workspace_dep, pango_dep]), figure_lib],
  dependencies: [workspace_dep, pango_dep],
)
export_sources += gnome.compile_resources('export-resources', 'export/resources/resources.xml',
  source_dir: 'export/resources',
  c_name: 'esp_export',
)
views_dep = declare_dependency(
  link_with: static_library('export', export_sources, dependencies: views_dep),
  dependencies: views_dep,
)

if not gui
  subdir_done()
endif

gtk_deps = [
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  dependency('gtksourceview-5', version: '>= 5.4', include_type: 'system'),
]
app_dep = declare_dependency(
  link_whole: static_library('app', app_sources, resources, dependencies: [views_dep, gtk_deps]),
  dependencies: [views_dep, gtk_deps],
)
