#!lua flags=allow-oom
-- One bounded step of checking records against indexes. Records are the truth.
-- Args: part (0 for the records, then each index in turn); cursor.
-- Result: checked; repairs [{key, fault}]; next {part, cursor}, unless this was the last step.
--#include lib/writes

local STEP = 200

-- Every record must be in its own index, at its own score.
local function checkRecords(queue, fields, repairs)
  for i = 1, #fields, 2 do
    local ticket = parseRecord(fields[i], fields[i + 1])
    local index, score = indexOf(queue, ticket), scoreOf(ticket)
    local found = redis.call('ZSCORE', index, ticket.key)
    if tonumber(found or '') ~= tonumber(score) then
      redis.call('ZADD', index, score, ticket.key)
      repairs[#repairs + 1] = { key = ticket.key, fault = found and 'misplaced' or 'missing' }
    end
  end
end

-- Every entry of an index must be one that its record asks for.
local function checkIndex(queue, index, entries, repairs)
  local keys = {}
  for i = 1, #entries, 2 do keys[#keys + 1] = entries[i] end
  for i, ticket in ipairs(loadTickets(queue, keys)) do
    if not ticket or indexOf(queue, ticket) ~= index then
      redis.call('ZREM', index, keys[i])
      repairs[#repairs + 1] = { key = keys[i], fault = 'stray' }
    end
  end
end

local function indexesOf(queue)
  local indexes = {}
  for _, lane in ipairs(queue.rules.lanes) do indexes[#indexes + 1] = queue.laneKeys[lane] end
  for _, state in ipairs(INDEXED_STATES) do indexes[#indexes + 1] = queue.keys[state] end
  return indexes
end

return changeQueue(function(queue, args)
  local indexes, repairs = indexesOf(queue), {}
  local index = indexes[args.part]
  local scan = redis.call(index and 'ZSCAN' or 'HSCAN', index or queue.keys.tickets, args.cursor, 'COUNT', STEP)
  if index then checkIndex(queue, index, scan[2], repairs) else checkRecords(queue, scan[2], repairs) end
  if #repairs > 0 then announce(queue, 'reset') end

  local part = scan[1] == '0' and args.part + 1 or args.part
  return {
    checked = args.part == 0 and #scan[2] / 2 or 0,
    repairs = #repairs > 0 and repairs or nil,
    next = part <= #indexes and { part = part, cursor = scan[1] } or nil,
  }
end)
