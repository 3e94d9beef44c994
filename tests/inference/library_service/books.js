// Books: opaque ids, a cursor, a business rule, and an action that rewrites fields.
import { bug } from './bugs.js';
import { findShelf } from './shelves.js';
import { books, shelves } from './store.js';
import { created, find, refuse, serial, sorted, tidy, trimmed, updated } from './store.js';

const TIDIERS = { title: trimmed, tags: sorted };

// A count goes with its record, so a write starts it again.
const views = new WeakMap();

// Only a bug fills this: deleted books, by the table that held them.
const deleted = new WeakMap();

const show = (book) => ({
  ...book,
  sort_title: book.title.toLowerCase().replace(/^(the|an?) /, ''),
  views: views.get(book) ?? 0,
});

const booksOf = (path) => books.get(findShelf(path).id);
const findBook = (path) => find(booksOf(path), path.book_id, 'book');

// Ids sort in the order they were made, which is what the cursor relies on.
export function newBookId(shelfId) {
  const number = bug('book-id-reused') ? shelfId * 1000 + books.get(shelfId).size : serial();
  return `bk_${number.toString(36).padStart(8, '0')}`;
}

function checkYears({ published_year, acquired_year }) {
  if (published_year && acquired_year && acquired_year < published_year)
    refuse(422, 'a book cannot be acquired before it is published');
}

export function listBooks(parameters) {
  const { cursor, limit } = parameters;
  const table = booksOf(parameters);
  const after = Buffer.from(cursor ?? '', 'base64url').toString();
  if (cursor !== undefined && !after.startsWith('bk_')) refuse(400, 'cursor is not one of ours');

  const all = [...table.values(), ...(deleted.get(table) ?? [])];
  const rest = all.filter(({ id }) => id > after).sort((a, b) => (a.id < b.id ? -1 : 1));
  const page = rest.slice(0, limit);
  const next_cursor =
    rest.length > limit ? Buffer.from(page.at(-1).id).toString('base64url') : null;
  if (bug('cursor-repeats-item') && table.has(after)) page.unshift(table.get(after));
  return [200, { books: page.map(show), next_cursor }];
}

export function createBook(path, body) {
  const shelf = findShelf(path);
  if (shelf.sealed) refuse(409, 'this shelf is sealed');
  const book = created({ id: newBookId(shelf.id), ...tidy(body, TIDIERS) });
  checkYears(book);
  const summary = bug('summary-cut-short')
    ? [...book.summary].slice(0, 255).join('')
    : book.summary;
  books.get(shelf.id).set(book.id, { ...book, summary });
  return [201, show(book)];
}

// What a GET finds where it should find nothing.
function strayBook(path) {
  if (bug('books-outlive-shelf') && shelves.get(path.branch_code)?.has(path.shelf_id) === false) {
    const isLive = [...shelves.values()].some((table) => table.has(path.shelf_id));
    if (!isLive) return books.get(path.shelf_id)?.get(path.book_id);
  }
  if (bug('book-under-any-shelf')) {
    const siblings = [...shelves.get(findShelf(path).branch_code).keys()];
    return siblings.map((id) => books.get(id).get(path.book_id)).find(Boolean);
  }
  return undefined;
}

export function getBook(path) {
  const book = strayBook(path) ?? findBook(path);
  views.set(book, (views.get(book) ?? 0) + 1);
  return [200, show(book)];
}

export function replaceBook(path, body) {
  const book = updated(findBook(path), tidy(body, TIDIERS));
  if (!bug('refused-put-still-writes')) checkYears(book);
  booksOf(path).set(book.id, book);
  checkYears(book);
  return [200, show(book)];
}

export function updateBook(path, body) {
  const book = updated(findBook(path), tidy(body, TIDIERS));
  checkYears(book);
  booksOf(path).set(book.id, bug('patch-clears-tags') && !body.tags ? { ...book, tags: [] } : book);
  return [200, show(book)];
}

export function deleteBook(path) {
  const book = findBook(path);
  const table = booksOf(path);
  table.delete(book.id);
  if (bug('deleted-book-listed')) deleted.set(table, [...(deleted.get(table) ?? []), book]);
  return [204];
}

// Nothing in the document or the answer says what this does to the book.
export function appraiseBook(path) {
  const book = findBook(path);
  const condition = book.condition === 'new' ? 'good' : 'worn';
  const price_cents = 500 + Math.floor(book.price_cents / 2);
  booksOf(path).set(book.id, updated(book, { condition, price_cents }));
  return [200, { appraiser: 'house', fee_cents: 150 }];
}
