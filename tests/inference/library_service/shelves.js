// Shelves: numbered by the server, listed by page, and copied with their books.
import { newBookId } from './books.js';
import { defaultPolicy } from './branches.js';
import { bug } from './bugs.js';
import { schemas } from './schemas.js';
import { books, branches, policies, shelves } from './store.js';
import { created, find, serial, sorted, tidy, trimmed, updated } from './store.js';

const TIDIERS = { label: trimmed, genres: sorted };

// Only bugs fill these. All are by shelf id.
const cached = new Map();
const deleted = new Map();
const sources = new Map();

const show = (shelf) => ({ ...shelf, book_count: books.get(shelf.id)?.size ?? 0 });

function shelvesOf({ branch_code }) {
  find(branches, branch_code, 'branch');
  return shelves.get(branch_code);
}

export const findShelf = (path) => find(shelvesOf(path), path.shelf_id, 'shelf');

const save = (shelf) => shelves.get(shelf.branch_code).set(shelf.id, shelf);

function remove(shelf) {
  shelves.get(shelf.branch_code).delete(shelf.id);
  if (!bug('books-outlive-shelf')) books.delete(shelf.id);
  if (bug('patch-revives-shelf')) deleted.set(shelf.id, shelf);
}

export function listShelves(parameters) {
  const { page, per_page } = parameters;
  let all = [...shelvesOf(parameters).values()];
  if (bug('basement-unlisted')) all = all.filter(({ floor }) => floor >= 0);
  const start = (page - 1) * per_page + (bug('page-skips-item') && page > 1 ? 1 : 0);
  const data = all.slice(start, start + per_page).map(show);
  return [200, { data, meta: { page, per_page, total: all.length } }];
}

export function createShelf(path, body) {
  const { branch_code } = path;
  const siblings = shelvesOf(path);
  const shelf = created({ id: serial(), branch_code, ...tidy(body, TIDIERS) });
  if (bug('same-label-replaces'))
    [...siblings.values()].filter(({ label }) => label === shelf.label).forEach(remove);
  if (bug('new-shelf-resets-policy')) policies.set(branch_code, defaultPolicy());

  const defaultFloor = schemas.NewShelf.properties.floor.default;
  save(bug('zero-becomes-default') ? { ...shelf, floor: shelf.floor || defaultFloor } : shelf);
  books.set(shelf.id, new Map());
  return [201, show(shelf), { Location: `/branches/${branch_code}/shelves/${shelf.id}` }];
}

export function getShelf(path) {
  const shelf = findShelf(path);
  if (bug('stale-read-after-put') && !cached.has(shelf.id)) cached.set(shelf.id, shelf);
  return [200, show(cached.get(shelf.id) ?? shelf)];
}

export function replaceShelf(path, body) {
  const shelf = updated(findShelf(path), tidy(body, TIDIERS));
  save(shelf);
  return [200, show(shelf)];
}

export function updateShelf(path, body) {
  const siblings = shelvesOf(path);
  const fields = tidy(body, TIDIERS);
  const ghost = deleted.get(path.shelf_id);
  if (ghost?.branch_code === path.branch_code) {
    deleted.delete(ghost.id);
    save(ghost);
    books.set(ghost.id, new Map());
  }
  const shelf = updated(findShelf(path), fields);
  for (const other of siblings.values()) {
    if (bug('patch-hits-siblings') && 'floor' in fields) save({ ...other, floor: fields.floor });
    if (sources.get(other.id) === shelf.id) save(updated(other, fields));
  }
  save(shelf);
  cached.delete(shelf.id);
  return [200, show(shelf)];
}

export function deleteShelf(path) {
  const own = shelvesOf(path);
  const tables = bug('delete-through-any-branch') ? [...shelves.values()] : [];
  remove(find(tables.find((table) => table.has(path.shelf_id)) ?? own, path.shelf_id, 'shelf'));
  return [204];
}

export function copyShelf(path, body) {
  const source = findShelf(path);
  const copy = created({ ...source, ...tidy(body, TIDIERS), id: serial() });
  save(bug('copy-loses-genres') ? { ...copy, genres: [] } : copy);
  if (bug('copy-follows-source')) sources.set(copy.id, source.id);

  const originals = books.get(source.id);
  const copies = new Map();
  books.set(copy.id, copies);
  for (const original of originals.values()) {
    const id = newBookId(copy.id);
    copies.set(id, created({ ...original, id }));
  }
  const answer = show(copy);
  if (bug('copy-omits-last-book')) copies.delete([...copies.keys()].at(-1));
  if (bug('copy-moves-books')) originals.clear();
  if (bug('copy-shares-books')) books.set(copy.id, originals);
  return [201, answer];
}
