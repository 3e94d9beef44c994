// A few minutes' use of the library service. bench/inference defines `api`, and has Chromium run it.
await api('GET', '/branches?limit=20&offset=0');
await api('POST', '/branches', { code: 'quay', name: 'Quay', motto: 'Read on', country: 'NL',
  address: { street: '1 Quay', city: 'Delft' } });
await api('POST', '/branches', { code: 'hill', name: 'Hill' });
const branch = '/branches/quay';
await api('GET', branch);
await api('PATCH', branch, { name: 'Old Quay' });
await api('GET', `${branch}/policy`);
await api('PUT', `${branch}/policy`, { loan_days: 14, daily_fine: 0.25, allows_renewals: true });
await api('PATCH', `${branch}/policy`, { allows_renewals: false });
const addShelf = (body) => api('POST', `${branch}/shelves`, body);
const shelf = `${branch}/shelves/${(await addShelf({ label: 'Verse', floor: 2, genres: ['poetry'],
  sealed: false })).id}`;
await api('GET', `${branch}/shelves?page=1&per_page=20`);
await api('GET', shelf);
await api('PUT', shelf, { label: 'Verse', floor: 1, genres: ['poetry', 'history'], sealed: false });
await api('PATCH', shelf, { label: 'Poems' });
const addBook = (body) => api('POST', `${shelf}/books`, body);
const book = `${shelf}/books/${(await addBook({ title: 'Tides', subtitle: null, authors: ['A. Marsh'],
  summary: 'Poems of the sea', tags: ['sea'], published_year: 1998, condition: 'good',
  price_cents: 1250 })).id}`;
await addBook({ title: 'Dunes', condition: 'new' });
const page = await api('GET', `${shelf}/books?limit=1`);
await api('GET', `${shelf}/books?limit=20&cursor=${encodeURIComponent(page.next_cursor)}`);
await api('GET', book);
await api('PATCH', book, { price_cents: 990 });
await api('PUT', book, { title: 'Tides', authors: ['A. Marsh'], tags: [], condition: 'worn' });
await api('POST', `${book}/appraise`);
const copy = await api('POST', `${shelf}/copy`, { label: 'More verse' });
await api('DELETE', book);
await api('DELETE', `${branch}/shelves/${copy.id}`);
await api('DELETE', '/branches/hill');
await api('PUT', '/members/noor', { name: 'Noor', email: 'noor@a.invalid', card_number: 48213,
  newsletter: true, interests: ['fiction'], pin: '4821' });
await api('GET', '/members?page=1&per_page=20');
await api('GET', '/members/noor');
await api('PATCH', '/members/noor', { newsletter: false });
await api('DELETE', '/members/noor');
async function done(task) {
  while ((await api('GET', `/tasks/${task.task_id}`)).status === 'queued');
  return `/exhibitions/${task.exhibition_id}`;
}
const exhibition = await done(await api('POST', '/exhibitions', { title: 'Atlases',
  opens_on: '2031-05-01', free_entry: false }));
await api('GET', '/exhibitions');
await api('GET', exhibition);
await done(await api('PATCH', exhibition, { title: 'Old atlases' }));
await done(await api('DELETE', exhibition));
