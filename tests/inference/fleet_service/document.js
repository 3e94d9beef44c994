// The Swagger 2.0 document. Requests are routed and checked by it.
const text = (minLength, maxLength, more) => ({ type: 'string', minLength, maxLength, ...more });
const whole = (minimum, maximum, more) => ({ type: 'integer', minimum, maximum, ...more });
const oneOf = (...values) => ({ type: 'string', enum: values, default: values[0] });
const object = (properties, required) => ({ type: 'object', required, properties });
const ours = (type, format) => ({ type, format, readOnly: true });
const ref = (name) => ({ $ref: `#/definitions/${name}` });

const plate = { type: 'string', pattern: '^[A-Z]{2}[0-9]{2,5}$' };
const audit = { etag: ours('string'), lastModified: ours('integer', 'int64') };

// One model serves for requests and answers: what is read-only is ignored in a request.
const models = {
  Depot: object(
    {
      depotId: ours('string'),
      displayName: text(1, 60),
      phone: text(0, 20, { 'x-nullable': true }),
      bays: whole(0, 200, { default: 4 }),
      vehicleCount: ours('integer'),
      ...audit,
    },
    ['displayName'],
  ),
  FuelPolicy: object({
    monthlyCapLitres: whole(0, 100000, { default: 2000 }),
    receiptsRequired: { type: 'boolean', default: true },
    cardPin: { type: 'string', pattern: '^[0-9]{4}$', description: 'Never returned.' },
    ...audit,
  }),
  Vehicle: object(
    {
      plate,
      model: text(1, 40),
      state: oneOf('IN_SERVICE', 'IN_WORKSHOP', 'RETIRED'),
      kerbKg: whole(500, 9000, { default: 1800 }),
      grossKg: whole(500, 44000, { default: 12000 }),
      payloadKg: ours('integer'),
      ...audit,
    },
    ['plate', 'model'],
  ),
  WorkOrder: object(
    {
      orderNo: ours('integer'),
      summary: text(1, 200),
      hours: { type: 'number', minimum: 0, maximum: 500, default: 1 },
      priority: oneOf('NORMAL', 'LOW', 'URGENT'),
      ...audit,
    },
    ['summary'],
  ),
  Route: object(
    {
      uuid: ours('string', 'uuid'),
      title: text(1, 60),
      stops: { type: 'array', items: text(1, 30), maxItems: 12, default: [] },
      window: object({ fromHour: whole(0, 23), toHour: whole(0, 23) }, ['fromHour', 'toHour']),
      stopCount: ours('integer'),
      ...audit,
    },
    ['title'],
  ),
};

function patchOf({ properties }) {
  const fields = Object.entries(properties)
    .filter(([name, { readOnly }]) => !readOnly && name !== 'plate')
    .map(([name, schema]) => [name, { ...schema, default: undefined }]);
  return object(Object.fromEntries(fields));
}

const definitions = {
  ...models,
  DepotPatch: patchOf(models.Depot),
  VehiclePatch: patchOf(models.Vehicle),
  WorkOrderPatch: patchOf(models.WorkOrder),
  Fault: object({
    success: { type: 'boolean' },
    fault: object({ reason: { type: 'string' }, detail: { type: 'string' } }),
  }),
};

const envelope = (result) => object({ success: { type: 'boolean' }, result }, ['success']);
const one = (name) => envelope(ref(name));
const many = (name, paging) =>
  envelope(object({ entries: { type: 'array', items: ref(name) }, paging: object(paging) }));
const done = envelope();

const PATH_PARAMETERS = {
  depotId: { type: 'string' },
  plate,
  orderNo: { type: 'integer' },
  routeUuid: { type: 'string', format: 'uuid' },
};
const size = whole(1, 50, { default: 10 });

// Every success is a 200, and every refusal a 400, a 404 or a 410.
function operation(operationId, schema, { body, query = {}, summary } = {}) {
  const parameters = Object.entries(query).map(([name, type]) => ({ name, in: 'query', ...type }));
  if (body) parameters.push({ name: 'payload', in: 'body', required: true, schema: ref(body) });
  const fault = { description: 'Fault', schema: ref('Fault') };
  const responses = { 200: { description: 'Success', schema }, 400: fault, 404: fault, 410: fault };
  return { operationId, summary, parameters, responses };
}

const skipAndTake = (operationId, name) =>
  operation(operationId, many(name, { totalCount: { type: 'integer' } }), {
    query: { skip: { type: 'integer', minimum: 0, default: 0 }, take: size },
  });

const DEPOT = '/v2/depots/{depotId}';
const VEHICLE = `${DEPOT}/vehicles/{plate}`;
const ROUTE = `${DEPOT}/routes/{routeUuid}`;

const paths = {
  '/v2/depots': {
    get: operation('Depots_List', many('Depot', { nextPageToken: { type: 'string' } }), {
      query: { pageToken: { type: 'string' }, maxResults: size },
    }),
    post: operation('Depots_Add', one('Depot'), { body: 'Depot' }),
  },
  [DEPOT]: {
    get: operation('Depots_Get', one('Depot')),
    patch: operation('Depots_Edit', one('Depot'), { body: 'DepotPatch' }),
    delete: operation('Depots_Remove', done, { summary: 'Close a depot, with all that it has' }),
  },
  [`${DEPOT}/fuelPolicy`]: {
    get: operation('FuelPolicy_Get', one('FuelPolicy')),
    put: operation('FuelPolicy_Set', done, { body: 'FuelPolicy' }),
  },
  [`${DEPOT}/vehicles`]: {
    get: skipAndTake('Vehicles_List', 'Vehicle'),
    post: operation('Vehicles_Add', one('Vehicle'), { body: 'Vehicle' }),
  },
  [VEHICLE]: {
    get: operation('Vehicles_Get', one('Vehicle')),
    put: operation('Vehicles_Set', one('Vehicle'), { body: 'Vehicle' }),
    patch: operation('Vehicles_Edit', one('Vehicle'), { body: 'VehiclePatch' }),
    delete: operation('Vehicles_Remove', done),
  },
  [`${VEHICLE}/weighIn`]: { post: operation('Vehicles_WeighIn', done) },
  [`${VEHICLE}/workOrders`]: {
    get: operation('WorkOrders_List', many('WorkOrder', { hasMore: { type: 'boolean' } }), {
      query: { startingAfter: { type: 'integer', description: 'An orderNo.' }, maxResults: size },
    }),
    post: operation('WorkOrders_Add', one('WorkOrder'), { body: 'WorkOrder' }),
  },
  [`${VEHICLE}/workOrders/{orderNo}`]: {
    get: operation('WorkOrders_Get', one('WorkOrder')),
    patch: operation('WorkOrders_Edit', one('WorkOrder'), { body: 'WorkOrderPatch' }),
    delete: operation('WorkOrders_Remove', done),
  },
  [`${DEPOT}/routes`]: {
    get: skipAndTake('Routes_List', 'Route'),
    post: operation('Routes_Add', one('Route'), { body: 'Route' }),
  },
  [ROUTE]: {
    get: operation('Routes_Get', one('Route')),
    put: operation('Routes_Set', one('Route'), { body: 'Route' }),
    delete: operation('Routes_Remove', done),
  },
  [`${ROUTE}/duplicate`]: { post: operation('Routes_Duplicate', one('Route')) },
};

for (const [template, item] of Object.entries(paths))
  for (const [, name] of template.matchAll(/{(\w+)}/g))
    for (const { parameters } of Object.values(item))
      parameters.push({ name, in: 'path', required: true, ...PATH_PARAMETERS[name] });

export const document = {
  swagger: '2.0',
  info: { title: 'Fleet API', version: '2.3' },
  consumes: ['application/json'],
  produces: ['application/json'],
  paths,
  definitions,
};
