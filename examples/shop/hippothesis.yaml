headers: {Authorization: Bearer alice-token}
other_user: {headers: {Authorization: Bearer bob-token}}
resources:
  product:
    always:
      stock is never negative: .stock >= 0
  customer:
    always:
      the balance is what was ordered: |
        .balance == ([$all.order[] | select(.customer_id == $self.id)
                      | select(.status == "placed" or .status == "shipped") | .total] | add // 0)
  order:
    lifecycle:
      field: status
      actions:
        place: {from: [draft], to: [placed]}
        ship: {from: [placed], to: [shipped]}
        cancel: {from: [draft, placed], to: [cancelled]}
    filters:
      min_total: .total >= $value
    after:
      place:
        the price does not move: .total == $before.total
