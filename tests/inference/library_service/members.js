// Members: created or replaced by PUT, listed with a Link header, with a write-only PIN.
import { bug, raceWindow } from './bugs.js';
import { created, find, members, refuse, sorted, tidy, trimmed, updated } from './store.js';

const TIDIERS = {
  name: trimmed,
  email: (address) => address.replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
  interests: sorted,
};

// Only bugs fill these. Both are by handle.
const deleted = new Map();
const firstNames = new Map();

const show = ({ pin, ...member }) => ({ ...member, has_pin: pin !== undefined });

function save(member) {
  const { handle, email, card_number } = member;
  if (email && [...members.values()].some((m) => m.email === email && m.handle !== handle)) {
    if (bug('refused-email-still-writes') && members.has(handle))
      members.set(handle, { ...member, email: members.get(handle).email });
    refuse(409, 'another member has this address');
  }
  const wraps = bug('card-number-wraps') && card_number;
  members.set(handle, wraps ? { ...member, card_number: card_number % 2 ** 32 || 1 } : member);
}

export function listMembers({ page, per_page }) {
  const end = page * per_page;
  const listed = [...members.values()]
    .slice(end - per_page, end)
    .map((member) => show({ ...member, name: firstNames.get(member.handle) ?? member.name }));
  const next = `</members?page=${page + 1}&per_page=${per_page}>; rel="next"`;
  return [200, listed, end < members.size ? { Link: next } : {}];
}

export function getMember({ handle }) {
  return [200, show(deleted.get(handle) ?? find(members, handle, 'member'))];
}

export function saveMember({ handle }, body) {
  const old = members.get(handle);
  const fields = tidy(body, TIDIERS);
  const member = old ? updated(old, { pin: undefined, ...fields }) : created({ handle, ...fields });
  save(member);
  deleted.delete(handle);
  if (bug('list-shows-old-name') && !old) firstNames.set(handle, member.name);
  return [old ? 200 : 201, show(member)];
}

export async function updateMember({ handle }, body) {
  let old = find(members, handle, 'member');
  if (bug('race-patch-revives-member')) {
    await raceWindow();
    old = members.get(handle) ?? old;
  }
  const member = updated(old, tidy(body, TIDIERS));
  const newsletter = member.newsletter || (bug('patch-ignores-false') && old.newsletter);
  save({ ...member, newsletter });
  return [200, show(member)];
}

export function deleteMember({ handle }) {
  const member = find(members, handle, 'member');
  members.delete(handle);
  if (bug('deleted-member-readable')) deleted.set(handle, member);
  return [204];
}
