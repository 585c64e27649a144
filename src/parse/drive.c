/* The predictive parser and the shift-reduce parser (Aho et al., sections 4.4.4 and 4.6.3). Both are linear. */
#include "parse/drive.h"

static inline EspAction look_up(EspDriver *driver, guint32 row) {
  const EspDrive *drive = driver->drive;
  EspSymbol terminal = esp_terminal_at(drive->tokens, driver->position);
  EspAction action = terminal != ESP_NONE ? *esp_table_cell(drive->table, row, terminal) : 0;
  if (action == 0)
    esp_step(driver->run, ESP_DRIVE_ERROR, 0, 0);
  if (G_LIKELY(esp_action_kind(action) != ESP_ACTION_CONFLICT))
    return action;
  EspNumbers actions = esp_table_actions(drive->table, row, terminal);
  guint32 choice = driver->n_chosen < drive->choices.n ? drive->choices.at[driver->n_chosen++] : ESP_NONE;
  EspAction chosen = choice < actions.n ? actions.at[choice] : 0;
  esp_step(driver->run, ESP_DRIVE_CONFLICT, esp_action_number(action), chosen);
  return chosen;
}

static inline void take_token(EspDriver *driver) {
  if (driver->drive->forest != NULL)
    esp_vec_push(driver->scratch, &driver->branches, driver->position | ESP_LEAF);
  driver->position++;
}

static inline void take_rule(EspDriver *driver, const EspRule *rule) {
  if (driver->drive->forest == NULL)
    return;
  driver->branches.n -= rule->length;
  esp_vec_push(driver->scratch, &driver->branches,
               esp_forest_add_rule(driver->run->arena, driver->drive->forest, rule,
                                   driver->branches.at + driver->branches.n, driver->position));
}

/* With no shift between, a state that comes again on top of the same stack, or on top of itself, comes for ever. */
static gboolean is_looping(EspDriver *driver) {
  guint32 most = driver->drive->table->n_rows * (driver->n_chosen + 1), height = driver->stack.n;
  while (driver->landings.n <= height)
    esp_vec_push(driver->scratch, &driver->landings, (EspPair){ESP_NONE, 0});
  EspPair *landing = &driver->landings.at[height];
  *landing = (EspPair){driver->position, landing->from == driver->position ? landing->to + 1 : 1};
  if (height + 1 < driver->landings.n)
    landing[1].from = ESP_NONE;
  return landing->to > most || height > driver->shifted_height + most;
}

gboolean esp_driver_move(EspDriver *driver) {
  const EspTable *table = driver->drive->table;
  EspAction action = look_up(driver, esp_vec_last(&driver->stack));
  driver->drive->accepted = esp_table_accepts(table, action);
  if (action == 0 || driver->drive->accepted)
    return FALSE;
  if (esp_action_kind(action) == ESP_ACTION_SHIFT) {
    esp_step(driver->run, ESP_DRIVE_SHIFT, esp_action_number(action), 0);
    esp_vec_push(driver->scratch, &driver->stack, esp_action_number(action));
    driver->shifted_height = driver->stack.n;
    take_token(driver);
    return TRUE;
  }
  const EspRule *rule = &table->grammar->rules.at[esp_action_number(action)];
  driver->stack.n -= rule->length;
  if (table->settlements.n + table->conflicts.n > 0 && is_looping(driver)) {
    esp_step(driver->run, ESP_DRIVE_LOOP, 0, 0);
    return FALSE;
  }
  esp_vec_push(driver->scratch, &driver->stack, esp_table_goto(table, esp_vec_last(&driver->stack), rule->head));
  esp_step(driver->run, ESP_DRIVE_RULE, esp_action_number(action), esp_vec_last(&driver->stack));
  take_rule(driver, rule);
  return TRUE;
}

/* Beneath each body on the stack lies a mark, past the symbols' numbers, at which its node is made. */
static gboolean match_or_predict(EspDriver *driver) {
  const EspGrammar *grammar = driver->drive->table->grammar;
  EspSymbol top = esp_vec_pop(&driver->stack);
  if (top >= grammar->symbols.n) {
    take_rule(driver, &grammar->rules.at[top - grammar->symbols.n]);
    return TRUE;
  }
  if (esp_is_terminal(grammar, top)) {
    gboolean matches = top == esp_terminal_at(driver->drive->tokens, driver->position);
    driver->drive->accepted = matches && top == ESP_END;
    if (driver->drive->accepted)
      return FALSE;
    esp_step(driver->run, matches ? ESP_DRIVE_SHIFT : ESP_DRIVE_ERROR, 0, 0);
    take_token(driver);
    return matches;
  }
  EspAction action = look_up(driver, top);
  if (action == 0)
    return FALSE;
  const EspRule *rule = &grammar->rules.at[esp_action_number(action)];
  esp_step(driver->run, ESP_DRIVE_RULE, esp_action_number(action), 0);
  esp_vec_push(driver->scratch, &driver->stack, grammar->symbols.n + esp_action_number(action));
  for (guint32 i = rule->length; i-- > 0;)
    esp_vec_push(driver->scratch, &driver->stack, rule->body[i]);
  return TRUE;
}

EspDriver esp_driver_new(EspRun *run, EspArena *scratch, EspDrive *drive, guint32 state, guint32 position) {
  EspDriver driver = {run, scratch, drive, .branches = {esp_arena_new0(scratch, EspBranch, 1), 0, 1},
                      .position = position};
  esp_vec_push(scratch, &driver.stack, state);
  return driver;
}

gboolean esp_drive(EspRun *run, EspDrive *drive, GError **error) {
  g_autoptr(EspArena) scratch = esp_run_scratch(run);
  gboolean predictive = drive->table->kind == ESP_LL1;
  EspDriver driver = esp_driver_new(run, scratch, drive, 0, 0); /* the first state, or the end of the input */
  if (predictive)
    esp_vec_push(scratch, &driver.stack, drive->table->grammar->start);
  while (predictive ? match_or_predict(&driver) : esp_driver_move(&driver))
    if (!esp_run_spend(run, 2, error))
      return FALSE;
  if (drive->accepted)
    esp_step(run, ESP_DRIVE_ACCEPT, 0, 0);
  if (drive->accepted && drive->forest != NULL)
    drive->forest->root = driver.branches.at[0];
  return TRUE;
}
