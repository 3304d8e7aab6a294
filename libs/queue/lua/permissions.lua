#!lua flags=no-writes
-- The commands that this Redis user may not run on Fairline's keys. Args: a key's name; the commands, each with
-- stand-in arguments. Result: their names.
local denied = {}
for i = 2, #ARGV do
  local call = {}
  for word in string.gmatch(ARGV[i], '%S+') do call[#call + 1] = word == 'key' and ARGV[1] or word end
  if not redis.acl_check_cmd(unpack(call)) then denied[#denied + 1] = call[1] end
end
return denied
