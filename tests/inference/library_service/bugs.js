// The bugs that --bug switches on.
//
// `steps` is the length of the shortest trace that shows a bug using only things that the trace
// creates. A step is one request, reads included; a walk through a list's pages is one step, and so
// is a write together with the polling of its task. A buggy write answers as the correct one would,
// unless the description says otherwise, so it takes a read to see the damage.
const BUGS_BY_LAW = {
  'read-returns-last-write': [
    ['emoji-lost', 2, "Characters beyond the BMP in a new branch's motto are stored as '?'."],
    ['card-number-wraps', 2, "A member's card number is stored in 32 bits."],
    ['zero-becomes-default', 3, 'A shelf created on floor 0 is stored with the default floor.'],
    ['patch-ignores-false', 3, "A PATCH cannot turn a member's newsletter off."],
    ['task-drops-update', 3, "The task of an exhibition's PATCH succeeds without moving its date."],
    ['summary-cut-short', 4, "A new book's summary is cut to 255 of its 1000 characters."],
    ['stale-read-after-put', 5, "A shelf's GET is cached, and PUT does not clear the cache."],
  ],
  'write-changes-only-what-it-names': [
    ['refused-email-still-writes', 4, 'An update refused for a taken address stores the rest.'],
    ['patch-clears-tags', 5, "A book's PATCH that leaves out the tags empties them."],
    ['patch-hits-siblings', 5, "A shelf's PATCH of the floor moves every shelf of the branch."],
    ['policy-spills-over', 5, "A write to a branch's policy also lands on the next branch made."],
    ['refused-put-still-writes', 5, "A book's PUT that is refused for its years is stored."],
  ],
  'create-disturbs-nothing': [
    ['duplicate-create-overwrites', 3, 'Creating a branch twice answers 409, and overwrites it.'],
    ['same-label-replaces', 4, 'A new shelf removes a sibling that has its label.'],
    ['new-shelf-resets-policy', 4, "A new shelf sets its branch's policy back to the defaults."],
    ['book-id-reused', 6, "A book's id comes from the shelf's size, so it can be a live book's."],
  ],
  'deleted-stays-gone': [
    ['deleted-member-readable', 3, 'A deleted member leaves the list but still answers GET.'],
    ['patch-revives-shelf', 4, 'A PATCH of a deleted shelf answers 200 and brings it back.'],
    ['task-deletes-nothing', 4, 'The task that deletes an edited exhibition succeeds idly.'],
    ['deleted-book-listed', 5, 'A deleted book answers 404 but stays in the list.'],
    ['books-outlive-shelf', 5, 'The books of a deleted shelf still answer GET.'],
    ['shelves-outlive-branch', 5, 'A branch with the code of a deleted one inherits its shelves.'],
  ],
  'list-agrees-with-reads': [
    ['list-shows-old-name', 3, 'The list of members shows the name that each was created with.'],
    ['basement-unlisted', 3, 'Shelves below floor 0 are missing from the list.'],
    ['page-skips-item', 4, 'Every page of shelves but the first starts one shelf late.'],
    ['cursor-repeats-item', 5, 'A page of books starts with the last book of the page before.'],
    ['book-under-any-shelf', 5, 'A book answers GET through any shelf of its branch.'],
    [
      'delete-through-any-branch',
      5,
      'A shelf can be deleted through a branch that is not its own.',
    ],
  ],
  'copy-is-equal-and-independent': [
    ['copy-loses-genres', 4, "A shelf's copy is stored without its genres."],
    ['copy-omits-last-book', 5, "A shelf's copy lacks the last book."],
    ['copy-moves-books', 5, 'Copying a shelf empties it.'],
    ['copy-shares-books', 5, 'A shelf and its copy hold one set of books.'],
    ['copy-follows-source', 5, "A shelf's PATCH also changes its copies."],
  ],
  race: [
    ['race-duplicate-branch', 2, 'Two creates of one branch at once both answer 201.'],
    ['race-lost-patch', 4, "Of two PATCHes of a branch's different fields at once, one is lost."],
    ['race-patch-revives-member', 4, "A member's PATCH undoes a DELETE that overlaps it."],
  ],
};

export const BUGS = Object.entries(BUGS_BY_LAW).flatMap(([law, bugs]) =>
  bugs.map(([name, steps, description]) => ({ name, law, steps, description })),
);

const switches = new Map(BUGS.map(({ name }) => [name, false]));

export function bug(name) {
  if (!switches.has(name)) throw new Error(`no bug is named ${name}: see --list-bugs`);
  return switches.get(name);
}

export function switchOn(name) {
  bug(name);
  switches.set(name, true);
}

// The gap between a racy handler's read and its write: about one round trip to a database.
export const raceWindow = () => new Promise((resolve) => setTimeout(resolve, 2));
