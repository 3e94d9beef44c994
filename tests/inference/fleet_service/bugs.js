// The bugs that --bug switches on. Steps are counted as in ../library_service/bugs.js.
const READ = 'read-returns-last-write';
const WRITE = 'write-changes-only-what-it-names';
const CREATE = 'create-disturbs-nothing';
const GONE = 'deleted-stays-gone';
const LIST = 'list-agrees-with-reads';
const COPY = 'copy-is-equal-and-independent';

export const BUGS = [
  ['null-keeps-phone', READ, 3, "A PATCH with null does not clear a depot's phone."],
  ['repeated-stop-dropped', READ, 3, 'A new route keeps only the first visit to each stop.'],
  ['hours-rounded-down', READ, 4, "A new work order's hours are stored as an integer."],
  ['rename-resets-bays', WRITE, 3, "A PATCH of a depot's name sets its bays to the default."],
  ['refused-weights-stored', WRITE, 4, "A vehicle's PUT that is refused stores its weights."],
  ['patch-hits-same-plate', WRITE, 6, "A vehicle's PATCH lands on that plate in every depot."],
  ['third-route-evicts-first', CREATE, 5, "A depot's third route removes its first."],
  ['taken-plate-wipes-orders', CREATE, 5, 'A create refused for its plate wipes the work orders.'],
  ['routes-outlive-depot', GONE, 4, 'The routes of a deleted depot still answer GET.'],
  ['next-vehicle-revives-last', GONE, 5, "A new vehicle brings back its depot's last deleted."],
  ['route-put-through-any-depot', LIST, 4, "A route's PUT works through any depot."],
  ['has-more-ends-early', LIST, 5, 'hasMore is false when one work order is left.'],
  ['duplicate-of-first-version', COPY, 5, "A route's duplicate is the route as first created."],
  ['duplicate-takes-source-along', COPY, 5, 'Deleting a duplicate deletes its source too.'],
  ['race-same-order-number', 'race', 4, 'Two work orders opened at once get one number.'],
  ['race-lost-vehicle', 'race', 4, 'Of two vehicles added to a depot at once, one is lost.'],
].map(([name, law, steps, description]) => ({ name, law, steps, description }));

// bugs[name] is true for a bug that is on.
export const bugs = Object.fromEntries(BUGS.map(({ name }) => [name, false]));
