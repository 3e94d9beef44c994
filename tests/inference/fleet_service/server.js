// A vehicle fleet's API with switchable bugs, in another style than the library service's.
//
// usage: node server.js --port PORT [--bug NAME]...
//        node server.js --list-bugs
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { Fault, bindRequest } from './binding.js';
import { BUGS, bugs } from './bugs.js';
import { document } from './document.js';
import { handlers } from './handlers.js';

async function call(method, target, body) {
  const [operationId, args] = bindRequest(method, target, body);
  return handlers[operationId](args);
}

// Other people's depots: more than one page of them.
async function seed() {
  const add = (path, fields) => call('POST', `/v2/depots${path}`, JSON.stringify(fields));
  for (let n = 10; n < 22; n++) {
    const { depotId } = await add('', { displayName: `Yard ${n}` });
    await add(`/${depotId}/vehicles`, { plate: `YD${n}`, model: 'Box van' });
    await add(`/${depotId}/vehicles/YD${n}/workOrders`, { summary: 'Brake pads' });
    await add(`/${depotId}/routes`, { title: 'Morning round', stops: ['Mill', 'Quay'] });
  }
}

async function answer(request) {
  if (request.url === '/openapi.json') return [200, document];
  try {
    const result = await call(request.method, request.url, await text(request));
    return [200, { success: true, result }];
  } catch (error) {
    if (!(error instanceof Fault)) console.error(error);
    const { status = 500, reason = 'INTERNAL', message: detail } = error;
    return [status, { success: false, fault: { reason, detail } }];
  }
}

const { values } = parseArgs({
  options: {
    'list-bugs': { type: 'boolean' },
    bug: { type: 'string', multiple: true, default: [] },
    port: { type: 'string' },
  },
});

if (values['list-bugs']) {
  console.log(JSON.stringify(BUGS, null, 2));
} else {
  await seed();
  for (const name of values.bug) {
    if (!Object.hasOwn(bugs, name)) throw new Error(`unknown bug ${name}: see --list-bugs`);
    bugs[name] = true;
  }
  createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const [status, body] = await answer(request);
    response.statusCode = status;
    response.setHeader('Content-Type', 'application/json; charset=utf-8');
    response.end(JSON.stringify(body));
  }).listen(Number(values.port), '127.0.0.1');
}
