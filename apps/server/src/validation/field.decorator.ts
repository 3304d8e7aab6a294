import { applyDecorators } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import { ValidateBy } from 'class-validator';
import type { Rule } from './rules.ts';

interface FieldOptions {
  required?: true;
  /** Whether `null` is a value: no limit, or off. */
  nullable?: true;
}

/** Declares a DTO's field once, for both class-validator and the OpenAPI document. */
export function Field(
  rule: Rule,
  description: string,
  { required, nullable }: FieldOptions = {},
): PropertyDecorator {
  const complaint = (value: unknown, name: string): string | undefined => {
    if (value === undefined) return required && `${name} is required`;
    return value === null && nullable ? undefined : rule.check(value, name);
  };
  return applyDecorators(
    ApiProperty({ ...rule.schema, description, required: required ?? false, nullable } as ApiPropertyOptions),
    ValidateBy({
      name: 'field',
      validator: {
        validate: (value: unknown) => complaint(value, '') === undefined,
        defaultMessage: (args) => complaint(args?.value, args?.property ?? '') ?? '',
      },
    }),
  );
}
