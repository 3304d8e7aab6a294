import type { ArgumentMetadata, PipeTransform, Type } from '@nestjs/common';
import { getMetadataStorage, validateSync } from 'class-validator';
import { Refusal } from '#protocol';

const fieldsByDto = new Map<Type, string[]>();

function fieldsOf(dto: Type): string[] {
  let fields = fieldsByDto.get(dto);
  if (!fields) {
    const rules = getMetadataStorage().getTargetValidationMetadatas(dto, '', false, false);
    fieldsByDto.set(dto, (fields = [...new Set(rules.map((rule) => rule.propertyName))]));
  }
  return fields;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A complaint about the first field of `value` that is not among `known`. */
export function unknownField(value: object, known: readonly string[]): string | undefined {
  const name = Object.keys(value).find((key) => !known.includes(key));
  if (name === undefined) return undefined;
  return `${JSON.stringify(name.slice(0, 64))} is not a field here; the fields are: ${known.join(', ') || 'none'}`;
}

/** Checks a body or a query against a DTO. Nothing is converted, and no field is silently dropped. */
export function validated<T extends object>(dto: Type<T>, value: unknown = {}): T {
  if (!isObject(value)) throw new Refusal('invalid_request', 'The body must be a JSON object.');
  const unknown = unknownField(value, fieldsOf(dto));
  if (unknown) throw new Refusal('invalid_request', `${unknown}.`);
  const instance = Object.assign(new dto(), value);
  const errors = validateSync(instance, { stopAtFirstError: true, forbidUnknownValues: false });
  if (errors.length === 0) return instance;
  const complaints = errors.flatMap(({ constraints = {} }) => Object.values(constraints));
  throw new Refusal('invalid_request', `${complaints.join('; ')}.`);
}

export class BodyPipe implements PipeTransform {
  transform(value: unknown, { type, metatype }: ArgumentMetadata): unknown {
    return type === 'body' || type === 'query' ? validated(metatype as Type<object>, value) : value;
  }
}
