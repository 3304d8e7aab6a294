import { ApiHideProperty } from '@nestjs/swagger';
import { IsEmpty } from 'class-validator';

export class JoinDto {
  @ApiHideProperty()
  @IsEmpty({ message: "userId is for admin joins: here anyone could take another's place with it" })
  userId?: never;
}
