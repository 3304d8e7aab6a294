import { ApiHideProperty } from '@nestjs/swagger';
import { IsEmpty } from 'class-validator';
import { Field } from '../validation/field.decorator.ts';
import { text } from '../validation/rules.ts';

export class JoinDto {
  @Field(text(1, 4096), 'A signed invite from the site.', { nullable: true })
  invite?: string | null;

  @ApiHideProperty()
  @IsEmpty({ message: "userId is for admin joins: here anyone could take another's place with it" })
  userId?: never;
}
