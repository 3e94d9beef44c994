"""The bugs that --bug switches on.

Steps are counted as in ../library_service/bugs.js, except that a buggy write's own answer shows
what it stored, so it often needs no read. The law "business-rule" marks the bugs that only
knowledge of the trade reveals.
"""
BY_LAW = {
    "list": [
        ("false-filter-ignored", 2, "The products' filter active=false is taken for no filter."),
        ("max-price-exclusive", 2, "max_price leaves out the products at exactly that price."),
        ("tag-filter-substring", 2, "The tag filter also matches parts of tags."),
        ("second-status-ignored", 3, "Of several statuses in the filter, only the first counts."),
        ("search-escapes-filters", 2, "A product whose SKU matches q passes every other filter."),
        ("search-misses-capitals", 2, "The customers' search folds the names' case but not q's."),
        ("search-wildcards", 2, "In the suppliers' search, _ and % are SQL wildcards."),
        ("ties-differ-by-page", 2, "Later pages of sorted products break ties the other way."),
        ("cursor-skips-ties", 4, "The orders' cursor skips rows that tie with the page's last."),
        ("weight-sorted-as-text", 2, "Products are sorted by weight as text: 10 before 9."),
        ("projection-drops-falsy", 2, "With `fields`, values such as 0 and false are left out."),
        ("total-ignores-filter", 2, "The total of the customers' list ignores the filters."),
        ("count-includes-deleted", 3, "The products' count includes deleted ones."),
    ],
    "http": [
        ("etag-misses-counter", 3, "A supplier's ETag does not change with its product_count."),
        ("patch-ignores-if-match", 2, "A customer's PATCH ignores If-Match."),
        ("refused-delete-deletes", 3, "A supplier's DELETE that gets 412 deletes it anyway."),
        ("replay-creates-again", 4, "A replayed order gets the first answer, but is made twice."),
        ("replay-ignores-body", 2, "An Idempotency-Key with another body replays the answer."),
        ("put-keeps-omitted", 2, "A supplier's PUT keeps the fields that it leaves out."),
        ("merge-replaces-address", 2, "A merge patch replaces a customer's address whole."),
        ("json-patch-not-atomic", 3, "A JSON Patch that fails keeps its earlier operations."),
        ("json-patch-add-overwrites", 2, "A JSON Patch `add` at an index replaces that element."),
    ],
    "reference": [
        ("embedded-supplier-stale", 4, "A product goes on showing its supplier's old name."),
        ("move-keeps-old-count", 4, "A product that leaves a supplier still counts there."),
        ("deleted-supplier-dangles", 4, "Products keep the id of a deleted supplier."),
        ("customer-deleted-with-orders", 3, "A customer who has orders can be deleted."),
        ("total-keeps-deleted-line", 6, "An order's total keeps the amount of a deleted line."),
        ("quantity-misses-total", 6, "Changing a line's quantity leaves the order's total."),
        ("update-skips-unique", 3, "An update can give a customer another's e-mail address."),
        ("deleted-sku-stays-taken", 3, "The SKU of a deleted product cannot be used again."),
    ],
    "action": [
        ("refused-adjustment-applied", 3, "A stock adjustment that gets 409 is applied."),
        ("put-resets-stock", 3, "A product's PUT sets its stock to 0."),
        ("refused-transfer-debits", 4, "A transfer to an unknown customer debits the sender."),
        ("replay-credits-twice", 3, "A credit ignores its Idempotency-Key."),
        ("refused-ship-stamps", 4, "A ship that gets 409 sets shipped_at."),
    ],
    "batch": [
        ("batch-not-atomic", 2, "A refused batch keeps the products before the bad one."),
        ("batch-repeats-sku", 1, "Two products of one batch can share a SKU."),
        ("batch-update-carries-over", 2, "An item's changes are also applied to later items."),
        ("batch-delete-stops-early", 3, "Ids after an unknown one are reported deleted, but stay."),
        ("batch-delete-keeps-count", 4, "A batch delete leaves the suppliers' product_count."),
    ],
    "tenant": [
        ("foreign-lines-listed", 3, "Any tenant can list an order's lines."),
        ("foreign-supplier-patched", 2, "Any tenant can PATCH a supplier."),
        ("foreign-supplier-referenced", 2, "A product can refer to another tenant's supplier."),
        ("foreign-batch-delete", 2, "A batch delete takes the products of any tenant."),
        ("search-crosses-tenants", 2, "The customers' search matches every tenant's addresses."),
        ("sku-unique-across-tenants", 2, "One tenant's SKU is refused to the other."),
        ("product-cache-shared", 3, "Once its owner has read a product, any tenant can."),
        ("summary-cache-shared", 3, "Until the next write, all get the first reader's summary."),
        ("idempotency-key-shared", 2, "One tenant's Idempotency-Key replays to the other."),
    ],
    "race": [
        ("race-both-match", 3, "Two PUTs of a supplier with one If-Match both succeed."),
        ("race-same-sku", 2, "Two products created at once can share a SKU."),
        ("race-lost-adjustment", 3, "Of two stock adjustments at once, one is lost."),
        ("race-placed-twice", 6, "Two requests at once both place an order."),
    ],
    "business-rule": [
        ("cancelled-order-ships", 4, "A cancelled order can be shipped."),
        ("cancel-keeps-stock", 7, "Cancelling a placed order does not return its stock."),
        ("transfer-credits-double", 5, "A transfer of a whole balance arrives twice."),
    ],
}
BUGS = [{"name": name, "law": law, "steps": steps, "description": description}
        for law, bugs in BY_LAW.items() for name, steps, description in bugs]

# on[name] is true for a bug that is on.
on = {bug["name"]: False for bug in BUGS}
