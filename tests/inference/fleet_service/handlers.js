// The state, and a handler for each operationId. A correct handler never awaits, so it is atomic.
//
// The state is a tree of nodes. A node's `row` is what the API shows of it.
import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fault, bind, invalid } from './binding.js';
import { bugs } from './bugs.js';
import { document } from './document.js';

const DATABASE_MS = 2; // between a racy handler's read and its write

const depots = new Map();
const closedDepots = new Map();
let depotsMade = 0;

const hex = (bytes) => randomBytes(bytes).toString('hex');
const stamp = (...parts) => Object.assign({}, ...parts, { etag: hex(4), lastModified: Date.now() });
const rows = (nodes) => [...nodes.values()].map((node) => node.row);

function need(nodes, key) {
  if (!nodes.has(key)) throw new Fault(404, 'NOT_FOUND', `${key} was not found`);
  return nodes.get(key);
}

function depotOf({ depotId }) {
  if (closedDepots.has(depotId)) throw new Fault(410, 'CLOSED', `${depotId} was closed`);
  return need(depots, depotId);
}
const vehicleOf = (args) => need(depotOf(args).vehicles, args.plate);
const orderOf = (args) => need(vehicleOf(args).orders, args.orderNo);
const routeOf = (args) => need(depotOf(args).routes, args.routeUuid);

const slice = (nodes, { skip, take }) => ({
  entries: rows(nodes).slice(skip, skip + take),
  paging: { totalCount: nodes.size },
});

const showDepot = ({ row, vehicles }) => ({ ...row, vehicleCount: vehicles.size });

function depotRow(...parts) {
  const row = stamp(...parts);
  row.displayName = row.displayName.trim();
  if (!row.displayName) throw invalid('displayName is blank');
  return row;
}

function vehicleRow(...parts) {
  const row = stamp(...parts);
  if (row.kerbKg > row.grossKg) throw new Fault(400, 'OVERWEIGHT', 'kerbKg is above grossKg');
  return { ...row, payloadKg: row.grossKg - row.kerbKg };
}

const routeRow = (fields, uuid) => stamp(fields, { uuid, stopCount: fields.stops.length });

function addRoute(depot, fields, source) {
  const row = routeRow(fields, randomUUID());
  depot.routes.set(row.uuid, { row, firstRow: row, source });
  return row;
}

export const handlers = {
  // Newest first.
  Depots_List({ pageToken, maxResults }) {
    const before = pageToken ? Number(Buffer.from(pageToken, 'base64url').toString()) : Infinity;
    if (!(before > 0)) throw invalid('pageToken is not valid');
    const left = [...depots.values()].filter(({ serial }) => serial < before).reverse();
    const page = left.slice(0, maxResults);
    const paging = {};
    if (left.length > maxResults)
      paging.nextPageToken = Buffer.from(`${page.at(-1).serial}`).toString('base64url');
    return { entries: page.map(showDepot), paging };
  },
  Depots_Add({ payload }) {
    const depot = {
      row: depotRow({ depotId: `dep_${hex(8)}`, phone: null }, payload),
      serial: ++depotsMade,
      policy: stamp(bind(document.definitions.FuelPolicy, {})),
      vehicles: new Map(),
      routes: new Map(),
    };
    depots.set(depot.row.depotId, depot);
    return showDepot(depot);
  },
  Depots_Get: (args) => showDepot(depotOf(args)),
  Depots_Edit({ payload, ...args }) {
    const depot = depotOf(args);
    const { phone } = depot.row;
    depot.row = depotRow(depot.row, payload);
    const answer = showDepot(depot);
    if (bugs['null-keeps-phone']) depot.row.phone ??= phone;
    if (bugs['rename-resets-bays'] && payload.displayName) depot.row.bays = payload.bays ?? 4;
    return answer;
  },
  Depots_Remove(args) {
    closedDepots.set(args.depotId, depotOf(args).routes);
    depots.delete(args.depotId);
  },

  FuelPolicy_Get: (args) => ({ ...depotOf(args).policy, cardPin: undefined }),
  FuelPolicy_Set(args) {
    depotOf(args).policy = stamp(args.payload);
  },

  Vehicles_List: (args) => slice(depotOf(args).vehicles, args),
  async Vehicles_Add({ payload, ...args }) {
    const depot = depotOf(args);
    const row = vehicleRow(payload);
    if (depot.vehicles.has(row.plate)) {
      if (bugs['taken-plate-wipes-orders']) depot.vehicles.get(row.plate).orders.clear();
      throw new Fault(400, 'ALREADY_EXISTS', `${row.plate} is in this depot already`);
    }
    if (bugs['race-lost-vehicle'])
      depot.vehicles = await sleep(DATABASE_MS, new Map(depot.vehicles));
    if (bugs['next-vehicle-revives-last'] && depot.lastRemoved)
      depot.vehicles.set(depot.lastRemoved.row.plate, depot.lastRemoved);
    depot.lastRemoved = undefined;
    depot.vehicles.set(row.plate, { row, orders: new Map(), lastOrderNo: 0 });
    return row;
  },
  Vehicles_Get: (args) => vehicleOf(args).row,
  // The plate in the path wins over the one in the body.
  Vehicles_Set({ payload, ...args }) {
    const vehicle = vehicleOf(args);
    if (bugs['refused-weights-stored'])
      vehicle.row = { ...vehicle.row, kerbKg: payload.kerbKg, grossKg: payload.grossKg };
    return (vehicle.row = vehicleRow(payload, { plate: args.plate }));
  },
  Vehicles_Edit({ payload, ...args }) {
    const vehicle = vehicleOf(args);
    vehicle.row = vehicleRow(vehicle.row, payload);
    if (bugs['patch-hits-same-plate'])
      for (const { vehicles } of depots.values())
        Object.assign(vehicles.get(args.plate)?.row ?? {}, payload);
    return vehicle.row;
  },
  Vehicles_Remove(args) {
    depotOf(args).lastRemoved = vehicleOf(args);
    depotOf(args).vehicles.delete(args.plate);
  },
  // The scales find the vehicle lighter than its papers say, and it goes to the workshop.
  Vehicles_WeighIn(args) {
    const vehicle = vehicleOf(args);
    const kerbKg = Math.max(500, vehicle.row.kerbKg - 15);
    vehicle.row = vehicleRow(vehicle.row, { kerbKg, state: 'IN_WORKSHOP' });
  },

  WorkOrders_List({ startingAfter = 0, maxResults, ...args }) {
    const left = rows(vehicleOf(args).orders).filter(({ orderNo }) => orderNo > startingAfter);
    const hasMore = left.length > maxResults + (bugs['has-more-ends-early'] ? 1 : 0);
    return { entries: left.slice(0, maxResults), paging: { hasMore } };
  },
  // Each vehicle numbers its own orders from 1.
  async WorkOrders_Add({ payload, ...args }) {
    const vehicle = vehicleOf(args);
    if (vehicle.row.state === 'RETIRED') throw new Fault(400, 'RETIRED', 'the vehicle is retired');
    const row = stamp(payload, { orderNo: vehicle.lastOrderNo + 1 });
    if (bugs['race-same-order-number']) await sleep(DATABASE_MS);
    vehicle.lastOrderNo = row.orderNo;
    const hours = bugs['hours-rounded-down'] ? Math.floor(row.hours) : row.hours;
    vehicle.orders.set(row.orderNo, { row: { ...row, hours } });
    return row;
  },
  WorkOrders_Get: (args) => orderOf(args).row,
  WorkOrders_Edit: (args) => (orderOf(args).row = stamp(orderOf(args).row, args.payload)),
  WorkOrders_Remove(args) {
    vehicleOf(args).orders.delete(orderOf(args).row.orderNo);
  },

  Routes_List: (args) => slice(depotOf(args).routes, args),
  Routes_Add({ payload, ...args }) {
    const depot = depotOf(args);
    if (bugs['third-route-evicts-first'] && depot.routes.size === 2)
      depot.routes.delete(rows(depot.routes)[0].uuid);
    const row = addRoute(depot, payload);
    if (bugs['repeated-stop-dropped']) {
      const stops = [...new Set(row.stops)];
      depot.routes.get(row.uuid).row = routeRow({ ...row, stops }, row.uuid);
    }
    return row;
  },
  Routes_Get(args) {
    const orphans = bugs['routes-outlive-depot'] && closedDepots.get(args.depotId);
    return (orphans ? need(orphans, args.routeUuid) : routeOf(args)).row;
  },
  Routes_Set({ payload, routeUuid, ...args }) {
    let depot = depotOf(args);
    if (bugs['route-put-through-any-depot'])
      depot = [...depots.values()].find(({ routes }) => routes.has(routeUuid)) ?? depot;
    return (need(depot.routes, routeUuid).row = routeRow(payload, routeUuid));
  },
  Routes_Remove(args) {
    const { source } = routeOf(args);
    depotOf(args).routes.delete(args.routeUuid);
    if (bugs['duplicate-takes-source-along']) depotOf(args).routes.delete(source);
  },
  Routes_Duplicate(args) {
    const { row, firstRow } = routeOf(args);
    const copy = addRoute(depotOf(args), row, row.uuid);
    if (bugs['duplicate-of-first-version'])
      depotOf(args).routes.get(copy.uuid).row = routeRow(firstRow, copy.uuid);
    return copy;
  },
};
