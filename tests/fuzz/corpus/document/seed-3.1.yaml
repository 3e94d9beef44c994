openapi: 3.1.0
paths:
  /things/{id}:
    parameters: [{name: id, in: path, required: true, style: matrix, schema: {type: string, pattern: '^[a-f]{2,4}$'}}]
    put:
      security: [{key: []}]
      parameters:
        - {name: f, in: query, style: deepObject, explode: true, schema: {$ref: '#/components/schemas/Leaf'}}
        - {name: X-N, in: header, schema: {type: number, exclusiveMinimum: 0, maximum: 1e2, multipleOf: 0.5}}
        - {name: c, in: cookie, content: {application/json: {schema: {enum: [yes, 1, null]}}}}
      requestBody: {required: true, content: {application/json: {schema: &tree {$ref: '#/components/schemas/Tree'}}}}
      responses: {200: {description: x, content: {application/json: {schema: *tree}}, links: {a: {operationId: b}}}}
components:
  securitySchemes: {key: {type: apiKey, in: header, name: K}}
  schemas:
    Leaf: {type: object, minProperties: 1, patternProperties: {'^x': {type: integer, minimum: -3}}, additionalProperties: false}
    Tree:
      required: [kind, children]
      discriminator: {propertyName: kind, mapping: {leaf: '#/components/schemas/Leaf'}}
      oneOf: [{$ref: '#/components/schemas/Leaf'}, {not: {required: [x]}}]
      allOf: [{if: {required: [a]}, then: {required: [b]}, else: true}, {dependentRequired: {a: [when]}}]
      properties:
        kind: {type: [string, 'null'], minLength: 1, maxLength: 9, default: leaf, examples: [a]}
        when: {type: string, format: date-time, readOnly: false, nullable: true}
        pair: {prefixItems: [{const: 1}], contains: {type: boolean}, minContains: 1, unevaluatedItems: false}
        children: {type: array, minItems: 0, maxItems: 3, uniqueItems: true, items: {anyOf: [*tree, {format: uri}]}}
