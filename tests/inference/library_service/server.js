// A lending library's API with switchable bugs, to test the model inferred from a document.
//
// usage: node server.js --port PORT [--bug NAME]...
//        node server.js --list-bugs
//
// Outside its document it serves /openapi.json, and /_dump with all of its state.
import { createServer } from 'node:http';
import { parseArgs } from 'node:util';
import { BUGS, switchOn } from './bugs.js';
import { route } from './router.js';
import { Refusal } from './store.js';

// Other people's things, which are there before any tester comes.
async function seed() {
  const send = async (method, path, body) => (await route(method, path, JSON.stringify(body)))[1];
  for (const code of ['central', 'harbour', 'hillside']) {
    await send('POST', '/branches', { code, name: `The ${code} branch` });
    await send('PATCH', `/branches/${code}/policy`, { loan_days: 14 });
    const { id } = await send('POST', `/branches/${code}/shelves`, { label: 'New in' });
    for (const title of ['The Tide Tables', 'A History of Salt'])
      await send('POST', `/branches/${code}/shelves/${id}/books`, { title, tags: ['local'] });
    await send('PUT', `/members/${code}-desk`, {
      name: 'Front desk',
      email: `${code}@library.invalid`,
    });
  }
  const { task_id } = await send('POST', '/exhibitions', { title: 'Maps of the coast' });
  while ((await send('GET', `/tasks/${task_id}`)).status === 'queued')
    await new Promise((resolve) => setTimeout(resolve, 1));
}

function answerTo(failure) {
  if (failure instanceof Refusal) return [failure.status, { error: failure.message }];
  console.error(failure);
  return [500, { error: 'internal error' }];
}

function serve(request, response) {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', async () => {
    const text = Buffer.concat(chunks).toString();
    const [status, answer, headers] = await route(request.method, request.url, text).catch(
      answerTo,
    );
    response.statusCode = status;
    for (const [name, value] of Object.entries(headers ?? {})) response.setHeader(name, value);
    if (answer) response.setHeader('Content-Type', 'application/json');
    response.end(JSON.stringify(answer));
  });
}

const { values: options } = parseArgs({
  options: {
    port: { type: 'string' },
    bug: { type: 'string', multiple: true },
    'list-bugs': { type: 'boolean' },
  },
});

if (options['list-bugs']) {
  console.log(JSON.stringify(BUGS, null, 2));
} else {
  await seed();
  options.bug?.forEach(switchOn);
  // No idle limit: closing a connection just as a client reuses it would look like a fault.
  createServer({ keepAliveTimeout: 0 }, serve).listen(Number(options.port), '127.0.0.1');
}
