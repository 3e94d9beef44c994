// Branches, whose codes the client chooses, and the one policy that each has.
import { bug, raceWindow } from './bugs.js';
import { schemas } from './schemas.js';
import { books, branches, policies, shelves } from './store.js';
import { created, find, refuse, tidy, trimmed, updated } from './store.js';
import { accept } from './validate.js';

const TIDIERS = { name: trimmed, country: (code) => code.toUpperCase() };

const show = (branch) => ({ ...branch, shelf_count: shelves.get(branch.code)?.size ?? 0 });
const showPolicy = (policy) => ({ ...policy, loan_weeks: policy.loan_days / 7 });

export const defaultPolicy = () => created(accept(schemas.NewPolicy, {}));

export function listBranches({ offset, limit }) {
  const results = [...branches.values()].slice(offset, offset + limit).map(show);
  return [200, { results, count: branches.size }];
}

export async function createBranch(_, body) {
  const branch = created(tidy(body, TIDIERS));
  const { code } = branch;
  if (branches.has(code)) {
    if (bug('duplicate-create-overwrites')) branches.set(code, branch);
    refuse(409, 'this code is taken');
  }
  if (bug('race-duplicate-branch')) await raceWindow();

  const motto = bug('emoji-lost') ? branch.motto.replace(/[^\0-\uffff]/gu, '?') : branch.motto;
  branches.set(code, { ...branch, motto });
  policies.set(code, defaultPolicy());
  if (!shelves.has(code)) shelves.set(code, new Map());
  return [201, show(branch)];
}

export const getBranch = ({ branch_code }) => [200, show(find(branches, branch_code, 'branch'))];

export async function updateBranch({ branch_code }, body) {
  const branch = updated(find(branches, branch_code, 'branch'), tidy(body, TIDIERS));
  if (bug('race-lost-patch')) {
    await raceWindow();
    find(branches, branch_code, 'branch');
  }
  branches.set(branch_code, branch);
  return [200, show(branch)];
}

export function deleteBranch({ branch_code }) {
  find(branches, branch_code, 'branch');
  branches.delete(branch_code);
  policies.delete(branch_code);
  if (!bug('shelves-outlive-branch')) {
    for (const id of shelves.get(branch_code).keys()) books.delete(id);
    shelves.delete(branch_code);
  }
  return [204];
}

export const getPolicy = ({ branch_code }) => [
  200,
  showPolicy(find(policies, branch_code, 'branch')),
];

export function updatePolicy({ branch_code }, body) {
  const policy = updated(find(policies, branch_code, 'branch'), body);
  policies.set(branch_code, policy);
  if (bug('policy-spills-over')) {
    const codes = [...branches.keys()];
    const next = codes[codes.indexOf(branch_code) + 1];
    if (next) policies.set(next, policy);
  }
  return [200, showPolicy(policy)];
}

// Validation has filled in the defaults, so the body names every field.
export const replacePolicy = updatePolicy;
