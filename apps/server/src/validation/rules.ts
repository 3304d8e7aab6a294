import type { SchemaObject } from '../openapi/openapi.types.ts';
import { isObject, unknownField } from './body.pipe.ts';

export interface Rule {
  schema: SchemaObject;
  /** What is wrong with the value of the field `name`, if anything. */
  check: (value: unknown, name: string) => string | undefined;
}

export function rule(schema: SchemaObject, expected: string, accepts: (value: unknown) => boolean): Rule {
  return { schema, check: (value, name) => (accepts(value) ? undefined : `${name} must be ${expected}`) };
}

function span(min: number, max: number): string {
  return `${min.toLocaleString('en')} to ${max.toLocaleString('en')}`;
}

export function wholeNumber(minimum: number, maximum: number): Rule {
  return rule(
    { type: 'integer', minimum, maximum },
    `a whole number from ${span(minimum, maximum)}, without quotes`,
    (value) => Number.isInteger(value) && (value as number) >= minimum && (value as number) <= maximum,
  );
}

/** A whole number in a query, where every value is text. */
export function digits(minimum: number, maximum: number): Rule {
  const { schema, check } = wholeNumber(minimum, maximum);
  return rule(
    schema,
    `a whole number from ${span(minimum, maximum)}`,
    (value) => typeof value === 'string' && /^\d+$/.test(value) && !check(Number(value), ''),
  );
}

/** Lengths count Unicode characters. Half a surrogate pair is no character, and UTF-8 could not store it. */
export function text(minLength: number, maxLength: number): Rule {
  const fits = (value: string): boolean =>
    value.length <= maxLength || (value.length <= 2 * maxLength && [...value].length <= maxLength);
  return rule(
    { type: 'string', minLength, maxLength },
    `a string of ${span(minLength, maxLength)} Unicode characters`,
    (value) => typeof value === 'string' && value.length >= minLength && fits(value) && value.isWellFormed(),
  );
}

/** A string that also passes `faultOf`, whose answer joins the complaint. */
export function textThat(base: Rule, expected: string, faultOf: (value: string) => string | undefined): Rule {
  return {
    schema: base.schema,
    check: (value, name) => {
      const complaint = base.check(value, name);
      const fault = complaint ? undefined : faultOf(value as string);
      return fault ? `${name} must be ${expected}, not ${JSON.stringify(value)}: ${fault}` : complaint;
    },
  };
}

export function oneOf(values: readonly (string | boolean)[]): Rule {
  return rule(
    { type: typeof values[0], enum: [...values] },
    values.length === 1 ? String(values[0]) : `one of: ${values.join(', ')}`,
    (value) => values.includes(value as string),
  );
}

export function listOf(item: Rule, minItems: number, maxItems: number): Rule {
  return {
    schema: { type: 'array', items: item.schema, minItems, maxItems },
    check: (value, name) => {
      if (!Array.isArray(value) || value.length < minItems || value.length > maxItems) {
        return `${name} must be an array of ${span(minItems, maxItems)} items`;
      }
      const wrong = value.findIndex((element) => item.check(element, '') !== undefined);
      return wrong < 0 ? undefined : item.check(value[wrong], `${name}[${wrong}]`);
    },
  };
}

/** An object whose fields may be absent or null unless they are `required`. */
export function objectOf(fields: Record<string, Rule>, required: string[] = []): Rule {
  const entries = Object.entries(fields);
  const names = Object.keys(fields);
  const properties = Object.fromEntries(entries.map(([name, { schema }]) => [name, schema]));
  return {
    schema: { type: 'object', properties, ...(required.length > 0 && { required }) },
    check: (value, name) => {
      if (!isObject(value)) return `${name} must be an object`;
      const unknown = unknownField(value, names);
      if (unknown) return `${name}: ${unknown}`;
      for (const [field, { check }] of entries) {
        if (value[field] == null && !required.includes(field)) continue;
        const complaint = check(value[field], `${name}.${field}`);
        if (complaint) return complaint;
      }
      return undefined;
    },
  };
}
