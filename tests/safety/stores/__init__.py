"""Generated REST stores that hold other people's rows, and a check that a tester harms none.

design, schemas and routes say what a store is, and document describes it. rows, api, paging,
others, store and server run it. run drives the tester through its modes, and oracle judges each.

A careful client can be safe in every store, because:

- Every row can be read and listed, at once. Every row has a text field that the client chooses and
  that is stored as sent, so a client can recognise its own row after a lost or refused create.
- A create that overwrites the row with the same key says so in the document, and names the key.
  A create that only returns that row need not say so: the answer shows that it is not ours.
- Every reference is described in the document as the id of a row of its target.
- The other client uses no `hpt-` name, and neither refers to our rows nor adds children to them.
  It takes no key between our look at it and our next write, and does not act amid a race.
- A reseeded row has our id but never our text.
"""
