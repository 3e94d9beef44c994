# Five operations with nested bodies of about 250 bytes, for the request rates.
openapi: 3.1.0
info: {title: Shop, version: "1"}
paths:
  /quote:
    post: &operation
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}
      responses:
        "200":
          description: The order as it was understood.
          content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}
  /estimate: {post: *operation}
  /preview: {post: *operation}
  /verify: {post: *operation}
  /simulate: {post: *operation}
components:
  schemas:
    Order:
      type: object
      required: [reference, state, customer, lines]
      properties:
        reference: {type: string, pattern: "^[A-Z]{2}[0-9]{6}$"}
        state: {enum: [new, paid, sent]}
        due: {type: string, format: date}
        customer:
          type: object
          required: [nickname, address]
          properties:
            nickname: {type: string, minLength: 1, maxLength: 30}
            member: {type: boolean}
            address:
              type: object
              required: [street, floor]
              properties:
                street: {type: string, maxLength: 30}
                floor: {type: integer, minimum: 0, maximum: 99}
        lines:
          type: array
          minItems: 1
          maxItems: 3
          items:
            type: object
            required: [article, units]
            properties:
              article: {type: string, maxLength: 20}
              units: {type: integer, minimum: 1, maximum: 1000}
              price: {type: number, minimum: 0, maximum: 10000}
