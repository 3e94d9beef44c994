// The service's state, and what all handlers need.
//
// A record is a plain object that is replaced on a write and never changed. A handler is
// (parameters, body) => [status, answer, headers]; a correct one never awaits, so it is atomic.

export const branches = new Map(); // by code
export const policies = new Map(); // by branch code
export const shelves = new Map(); // by branch code, then by id
export const books = new Map(); // by shelf id, then by id
export const members = new Map(); // by handle
export const exhibitions = new Map(); // by id

export class Refusal {
  constructor(status, message) {
    this.status = status;
    this.message = message;
  }
}

export function refuse(status, message) {
  throw new Refusal(status, message);
}

export const find = (table, key, kind) => table.get(key) ?? refuse(404, `no such ${kind}`);

let lastSerial = 0;
export const serial = () => ++lastSerial;

export function created(fields) {
  const now = new Date().toISOString();
  return { ...fields, created_at: now, updated_at: now, revision: 1 };
}

export const updated = (record, fields) => ({
  ...record,
  ...fields,
  updated_at: new Date().toISOString(),
  revision: record.revision + 1,
});

export const trimmed = (text) => text.trim() || refuse(422, 'this text may not be blank');
export const sorted = (items) => [...items].sort();

// The fields, each put through its entry in `tidiers`, if it has one and is not null.
export const tidy = (fields, tidiers) =>
  Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [
      name,
      value !== null && name in tidiers ? tidiers[name](value) : value,
    ]),
  );

// Everything that a write can change, orphans included. View counts and tasks are kept elsewhere.
export function dump() {
  const plain = (value) =>
    value instanceof Map ? Object.fromEntries([...value].map(([k, v]) => [k, plain(v)])) : value;
  return plain(
    new Map(Object.entries({ branches, policies, shelves, books, members, exhibitions })),
  );
}
