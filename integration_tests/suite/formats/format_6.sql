-- Format 6, as its first release wrote it for an incremental model. Never change this file: add the next format's.
create table @sluice_event_log (
  event_time timestamp, invocation_id {text}, event_type {text}, dataset {text}, node_id {text}, batch_id {text},
  outcome {text}, name {text}, condition {text}, predicate_hash {text}, action {text}, passed_records bigint,
  failed_records bigint, status {text}, input_records bigint, output_records bigint, dropped_records bigint,
  quarantined_records bigint, warned_records bigint, write_mode {text}, run_mode {text}, test_id {text},
  test_failures bigint, tied_records bigint, message {text}, location {text},
  released_records bigint, corrected_records bigint, accepted_records bigint, discarded_records bigint,
  held_again_records bigint, blocks_at {text}, stored_as {text}, run_columns {text},
  held_records bigint, repeated_records bigint, repeated_bad_records bigint, time_zone {text}
);
insert into @sluice_event_log values
  (timestamp '2026-01-01 00:00:00', 'first', 'write', 'stock', 'model.shop.stock', null, 'written', null, null, null,
    null, null, null, null, 3, 1, 2, 2, 0, 'incremental', null, null, null, null, null, '{location}', 0, 0, 0, 0, 0, null,
    '{place}', '[]', 2, 0, 0, 'UTC'),
  (timestamp '2026-01-01 00:00:00', 'first', 'rule', 'stock', 'model.shop.stock', null, 'written', 'stocked', 'qty > 0',
    '973547b7', 'quarantine', 1, 2, 'warn', null, null, null, null, null, 'incremental', null,
    'test.shop.stocked', 2, null, null, '{location}', null, null, 0, null, null, null, null, null, null, 0, 0, null);
create table @stock__quarantine (
  id int, qty int, _sluice_rules {texts}, _sluice_invocation_id {text}, _sluice_quarantined_at timestamp,
  _sluice_offered_at timestamp, _sluice_replaces {text}
);
insert into @stock__quarantine values
  (2, 0, {reasons}, 'first', timestamp '2026-01-01 00:00:00', timestamp '2026-01-01 00:00:00', '82b2ce1e9541a53da2160f9f2578fa38'),
  (3, -3, {reasons}, 'first', timestamp '2026-01-01 00:00:00', timestamp '2026-01-01 00:00:00', null);
create table @stock__decisions (
  id int, qty int, _sluice_rules {texts}, _sluice_invocation_id {text}, _sluice_quarantined_at timestamp,
  _sluice_offered_at timestamp, _sluice_replaces {text}, _sluice_decision {text}, _sluice_reason {text},
  _sluice_decided_by {text}, _sluice_decided_at timestamp, _sluice_decision_id {text}, _sluice_undoes {text},
  _sluice_waives {texts}, _sluice_until timestamp, _sluice_changes {texts}, _sluice_columns {text},
  _sluice_stored_copies bigint, _sluice_erased bigint, _sluice_new_qty int, _sluice_basis {text}
);
insert into @stock__decisions values
  (7, -7, {reasons}, 'zeroth', timestamp '2025-12-01 00:00:00', timestamp '2025-12-01 00:00:00', null, 'correct', 'Sign slip',
    'steward', timestamp '2025-12-02 00:00:00', 'd0000001', null, {none}, null, {changes}, '["id", "qty"]', 0, null, 7,
    '{{"key": ["id"], "wrong": ["qty"], "alone": true, "per_run": [], "rules": [{{"name": "stocked", "hash": "973547b7", "about": "sluice.expect qty"}}], "others": []}}'),
  (8, -8, {reasons}, 'zeroth', timestamp '2025-12-01 00:00:00', timestamp '2025-12-01 00:00:00', null, 'accept', 'A return',
    'steward', timestamp '2025-12-03 00:00:00', 'd0000002', null, {reasons}, null, {none}, '["id", "qty"]', 0, null, null,
    '{{"key": ["id"], "wrong": ["qty"], "alone": true, "per_run": [], "rules": [{{"name": "stocked", "hash": "973547b7", "about": "sluice.expect qty"}}], "others": []}}'),
  (9, -9, {reasons}, 'zeroth', timestamp '2025-12-01 00:00:00', timestamp '2025-12-01 00:00:00', null, 'discard', 'A test',
    'steward', timestamp '2025-12-04 00:00:00', 'd0000003', null, {none}, null, {none}, '["id", "qty"]', 0, null, null,
    '{{"key": ["id"], "wrong": ["qty"], "alone": true, "per_run": [], "rules": [{{"name": "stocked", "hash": "973547b7", "about": "sluice.expect qty"}}], "others": []}}');
create table @visits__decisions (
  seen timestamp, qty int, _sluice_rules {texts}, _sluice_invocation_id {text}, _sluice_quarantined_at timestamp,
  _sluice_offered_at timestamp, _sluice_replaces {text}, _sluice_decision {text}, _sluice_reason {text},
  _sluice_decided_by {text}, _sluice_decided_at timestamp, _sluice_decision_id {text}, _sluice_undoes {text},
  _sluice_waives {texts}, _sluice_until timestamp, _sluice_changes {texts}, _sluice_columns {text},
  _sluice_stored_copies bigint, _sluice_erased bigint, _sluice_basis {text}, _sluice_local_seen date
);
insert into @visits__decisions values
  (timestamp '2025-11-01 05:00:00', -1, {reasons}, 'zeroth', timestamp '2025-12-01 00:00:00', timestamp '2025-12-01 00:00:00', null,
    'discard', 'A test', 'steward', timestamp '2025-12-04 00:00:00', 'd0000004', null, {none}, null, {none}, '["seen", "qty"]', 0, null,
    '{{"key": [], "wrong": ["qty"], "alone": true, "per_run": [], "rules": [{{"name": "stocked", "hash": "973547b7", "about": "sluice.expect qty"}}], "others": []}}',
    date '2025-11-01');
create table @stock (id int, qty int{check});
insert into @stock values (1, 1), (2, 7)
