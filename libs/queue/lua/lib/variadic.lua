-- `unpack` fails near 8,000 values. The step is even, so pairs stay together.
local VARIADIC_STEP = 4000

local function callForAll(command, key, values)
  for first = 1, #values, VARIADIC_STEP do
    redis.call(command, key, unpack(values, first, math.min(first + VARIADIC_STEP - 1, #values)))
  end
end

-- The values of at most VARIADIC_STEP fields of a hash; false where there is none.
local function fieldsOf(key, fields)
  return #fields > 0 and redis.call('HMGET', key, unpack(fields)) or {}
end
