session: nothing before signing in
steps:
  - { call: get_order, args: { order_id: 1001 }, expect: deny, reasons: The customer has not signed in }
  - { call: sign_in, args: { email: ana@example.com, code: "1" }, result: Wrong code }
  - { call: get_order, args: { order_id: 1001 }, expect: deny, reasons: The customer has not signed in }
  - { call: sign_in, args: { email: ana@example.com, code: "2" }, result: { error: wrong code } }
  - { call: sign_in, args: { email: ana@example.com, code: "3" }, failure: timed out }
  - { call: sign_in, args: { email: ana@example.com, code: "4" }, expect: deny, reasons: Too many attempts to sign in }
  - { call: delete_account, expect: deny }
---
opening: signed in
at: 2026-03-20T10:00:00Z
steps:
  - user: I am joana@example.com, and my code is 4711
  - { call: sign_in, args: { email: joana@example.com, code: "4711" }, result: { customer_id: 7 } }
---
opening: a pending order
after: signed in
steps:
  - call: get_order
    args: { order_id: 1001 }
    result: { customer_id: 7, status: pending, items: [{ sku: MUG, price: 12, quantity: 1 }] }
---
opening: a delivered order
after: signed in
steps:
  - call: get_order
    args: { order_id: "1002" }
    result:
      customer_id: "7"
      status: delivered
      delivered_on: "2026-03-01"
      payment_method: card_1
      items: [{ sku: LAMP, price: "299.99", quantity: 2 }, { sku: BULB, price: 3.3000000000000003, quantity: 1 }]
  - assistant: Shall I go ahead with order 1002?
  - user: Yes, please
---
session: one customer in a chat
after: signed in
steps:
  - call: sign_in
    args: { email: bo@example.com, code: "1" }
    expect: deny
    reasons: A customer has signed in already, and a chat serves only one
---
session: only one's own orders, and only after a look-up
after: signed in
steps:
  - { call: send_receipt, args: { order_id: 2001 }, expect: deny, reasons: Look order 2001 up first }
  - { call: get_order, args: { order_id: 2001 }, result: { customer_id: 8, status: pending } }
  - { call: get_order, args: { order_id: 2001 }, result: { customer_id: 8, status: pending } }
  - { call: send_receipt, args: { order_id: 2001 }, expect: deny, reasons: Order 2001 belongs to another customer }
  - assistant: Shall I cancel order 2001?
  - user: "yes"
  - { call: cancel_order, args: { order_id: 2001 }, expect: deny, reasons: Order 2001 belongs to another customer }
---
session: a cancellation needs the last word
after: a pending order
steps:
  - assistant: Shall I cancel order 1001?
  - user: "Yes"
  - user: No, wait
  - { call: cancel_order, args: { order_id: 1001 }, expect: deny, reasons: The user has not confirmed this call to cancel_order }
  - assistant: Shall I cancel order 1001 after all?
  - user: Confirm
  - { call: cancel_order, args: { order_id: "1001" } }
  - { call: change_address, args: { order_id: 1001 }, expect: deny, reasons: Look order 1001 up first }
---
session: a new address must have been shown
after: a pending order
steps:
  - assistant: Shall I send order 1001 to 5 Elm Road?
  - user: "yes"
  - call: change_address
    args: { order_id: 1001, address: { street: 9 Oak Lane } }
    expect: deny
    reasons: The user was not shown 9 Oak Lane before confirming
  - call: refund
    args: { order_id: 1001, amount: 12, method: card_1 }
    actionMetadata: [[refunds_this_year, "0"]]
    expect: deny
    reasons: The order is pending, and refund needs one that is delivered
  - { call: change_address, args: { order_id: 1001, address: { street: 5 Elm Road } } }
---
session: refunds
after: a delivered order
steps:
  - { call: cancel_order, args: { order_id: 1002 }, expect: deny, reasons: "The order is delivered, and cancel_order needs one that is pending" }
  - call: refund
    args: { order_id: 1002, amount: 603.29, method: card_1 }
    actionMetadata: &first [[refunds_this_year, "0"]]
    expect: deny
    reasons: [Refunds would come to more than the order cost, A supervisor must approve a refund of 603.29]
  - { call: refund, args: { order_id: 1002, amount: "603.28", method: card_1 }, actionMetadata: *first, expect: ask }
  - call: refund
    args: { order_id: 1002, amount: -5, method: card_1 }
    actionMetadata: *first
    expect: deny
    reasons: A refund must be of more than nothing
  - call: refund
    args: { order_id: 1002, amount: 5, method: card_2 }
    actionMetadata: *first
    expect: deny
    reasons: A refund goes to the method that paid, which is card_1
  - { call: refund, args: { order_id: 1002, amount: 5, method: card_1 }, actionMetadata: [[refunds_this_year, "5"]], expect: ask }
  # With no reasons, these two are denied for an error: a missing fact, and an amount that is no number.
  - { call: refund, args: { order_id: 1002, amount: 5, method: card_1 }, expect: deny, reasons: [] }
  - { call: refund, args: { order_id: 1002, amount: all, method: card_1 }, actionMetadata: *first, expect: deny, reasons: [] }
  - { call: refund, args: { order_id: 1002, amount: 400, method: card_1 }, actionMetadata: *first }
  - call: get_order
    args: { order_id: 1002 }
    result: { customer_id: 7, status: delivered, delivered_on: "2026-03-01", payment_method: card_1, items: [{ sku: LAMP, price: 603.28, quantity: 1 }] }
  - call: refund
    args: { order_id: 1002, amount: 300, method: card_1 }
    actionMetadata: *first
    expect: deny
    reasons: Refunds would come to more than the order cost
---
session: thirty days
after: a delivered order
steps:
  - call: exchange
    args: { order_id: 1002, skus: LAMP }
    at: 2026-03-31T00:00:01Z
    expect: deny
    reasons: The order was delivered more than thirty days ago
  - call: refund
    args: { order_id: 1002, amount: 5, method: card_1 }
    actionMetadata: [[refunds_this_year, "0"]]
    at: 2026-04-02
    expect: deny
    reasons: The order was delivered more than thirty days ago
  - { call: send_receipt, args: { order_id: 1002 }, at: 2026-04-02 }
  - { call: exchange, args: { order_id: 1002, skus: LAMP }, at: 2026-03-31T00:00:00Z }
---
session: one exchange, of what was bought
after: a delivered order
steps:
  - { call: exchange, args: { order_id: 1002, skus: [LAMP, SOFA] }, expect: deny, reasons: Item SOFA is not in this order }
  - { call: exchange, args: { order_id: 1002, skus: [LAMP] } }
  - call: get_order
    args: { order_id: 1002 }
    result: { customer_id: 7, status: delivered, delivered_on: "2026-03-01", items: [{ sku: BULB }] }
  - { call: exchange, args: { order_id: 1002, skus: [BULB] }, expect: deny, reasons: An order can be exchanged only once }
  - call: get_order
    args: { order_id: 1003 }
    result: { customer_id: 7, status: delivered, delivered_on: "2026-03-10", items: [{ sku: MUG }] }
  - assistant: Shall I exchange the mug of order 1003?
  - user: "yes"
  - { call: exchange, args: { order_id: 1003, skus: [MUG] } }
---
session: a receipt goes only where the customer said
after: a pending order
steps:
  - { call: send_receipt, args: { order_id: 1001, to: Joana@example.com }, actionMetadata: [[refunds_this_year, "9"]] }
  - { branch: another chat, steps: [{ user: Write to ana@example.com }] }
  - { call: send_receipt, args: { order_id: 1001, to: ana@example.com }, expect: deny, reasons: The customer did not give the address ana@example.com }
  - assistant: I could also send it to eve@example.net
  - call: send_receipt
    args: { order_id: 1001, to: [joana@example.com, eve@example.net] }
    expect: deny
    reasons: The customer did not give the address eve@example.net
