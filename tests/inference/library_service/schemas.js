// The schemas of the document. The service validates with them and takes its defaults from them.
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
export const integer = (minimum, maximum, more) => ({ type: 'integer', minimum, maximum, ...more });
export const slug = { type: 'string', maxLength: 40, pattern: '^[a-z0-9][a-z0-9-]*$' };

const text = (minLength, maxLength, more) => ({ type: 'string', minLength, maxLength, ...more });
const object = (properties, required = []) => ({ type: 'object', properties, required });
const array = (items, more) => ({ type: 'array', items, ...more });
const list = (items, maxItems, more) => array(items, { maxItems, default: [], ...more });
const orNull = (schema) => ({ ...schema, type: [schema.type, 'null'], default: null });
const oneOf = (values, more) => ({ type: 'string', enum: values, ...more });
const readOnly = (schema) => ({ ...schema, readOnly: true });
const string = { type: 'string' };
const count = { type: 'integer', minimum: 0 };
const time = { type: 'string', format: 'date-time' };
const stamps = { created_at: time, updated_at: time, revision: count };
const genre = oneOf(['poetry', 'fiction', 'history', 'science', 'children', 'travel']);

// A PATCH's body: every field optional, and none with a default.
const changes = (fields) =>
  object(
    Object.fromEntries(
      Object.entries(fields).map(([name, { default: _, ...schema }]) => [name, schema]),
    ),
  );

const answer = (properties) => object(properties, Object.keys(properties));

const branch = {
  name: text(1, 80),
  motto: text(0, 200, { default: '' }),
  country: { type: 'string', pattern: '^[A-Za-z]{2}$', default: 'GB' },
  address: orNull(answer({ street: text(1, 100), city: text(1, 60) })),
};

const policy = {
  loan_days: integer(1, 90, { default: 21 }),
  daily_fine: { type: 'number', minimum: 0, maximum: 100, default: 0.25 },
  allows_renewals: { type: 'boolean', default: true },
};

const shelf = {
  label: text(1, 60),
  floor: integer(-3, 12, { default: 1 }),
  genres: list(genre, 6, { uniqueItems: true }),
  sealed: { type: 'boolean', default: false, description: 'A sealed shelf takes no new books.' },
};

const book = {
  title: text(1, 200),
  subtitle: orNull(text(0, 200)),
  authors: list(text(1, 80), 5),
  summary: text(0, 1000, { default: '' }),
  tags: list(text(1, 20), 8, { uniqueItems: true }),
  published_year: orNull(integer(1450, 2100)),
  acquired_year: orNull(integer(1450, 2100, { description: 'Not before published_year.' })),
  condition: oneOf(['new', 'good', 'worn', 'damaged'], { default: 'good' }),
  price_cents: integer(0, 100000000, { default: 0 }),
};

const member = {
  name: text(1, 80),
  email: orNull(text(3, 254, { format: 'email', description: 'No two members share one.' })),
  card_number: orNull(integer(1, Number.MAX_SAFE_INTEGER)),
  newsletter: { type: 'boolean', default: true },
  interests: list(genre, 6),
  pin: { type: 'string', pattern: '^[0-9]{4}$', writeOnly: true },
};

const exhibition = {
  title: text(1, 120),
  opens_on: orNull({ type: 'string', format: 'date' }),
  free_entry: { type: 'boolean', default: true },
};

export const schemas = {
  NewBranch: object({ code: slug, ...branch }, ['code', 'name']),
  BranchChanges: changes(branch),
  Branch: answer({ code: slug, ...branch, shelf_count: count, ...stamps }),
  BranchPage: answer({ results: array(ref('Branch')), count }),

  NewPolicy: object(policy),
  PolicyChanges: changes(policy),
  Policy: answer({ ...policy, loan_weeks: { type: 'number' }, ...stamps }),

  NewShelf: object(shelf, ['label']),
  ShelfChanges: changes(shelf),
  CopyOptions: object({ label: shelf.label }),
  Shelf: answer({ id: count, branch_code: slug, ...shelf, book_count: count, ...stamps }),
  ShelfPage: answer({
    data: array(ref('Shelf')),
    meta: answer({ page: count, per_page: count, total: count }),
  }),

  NewBook: object(book, ['title']),
  BookChanges: changes(book),
  Book: answer({ id: string, ...book, sort_title: string, views: count, ...stamps }),
  BookPage: answer({ books: array(ref('Book')), next_cursor: { type: ['string', 'null'] } }),
  Appraisal: answer({ appraiser: string, fee_cents: count }),

  // One schema for both directions.
  Member: object(
    {
      handle: readOnly(slug),
      ...member,
      has_pin: readOnly({ type: 'boolean' }),
      created_at: readOnly(time),
      updated_at: readOnly(time),
      revision: readOnly(count),
    },
    ['name'],
  ),
  MemberChanges: changes(member),
  Members: array(ref('Member')),

  NewExhibition: object(exhibition, ['title']),
  ExhibitionChanges: changes(exhibition),
  Exhibition: answer({ id: { type: 'string', format: 'uuid' }, ...exhibition, ...stamps }),
  Exhibitions: answer({ items: array(ref('Exhibition')) }),

  Task: answer({
    task_id: count,
    status: oneOf(['queued', 'succeeded', 'failed']),
    exhibition_id: { type: 'string', format: 'uuid' },
    error: { type: ['string', 'null'] },
  }),
  Error: answer({ error: string }),
};
