import type { OpenAPIObject } from '@nestjs/swagger';

// @nestjs/swagger exports only the document's type, so the parts are taken from it.
type Components = Required<NonNullable<OpenAPIObject['components']>>;

export type ReferenceObject = { $ref: string };
export type SchemaObject = Exclude<Components['schemas'][string], ReferenceObject>;
export type ParameterObject = Exclude<Components['parameters'][string], ReferenceObject>;
export type ResponseObject = Exclude<Components['responses'][string], ReferenceObject>;
