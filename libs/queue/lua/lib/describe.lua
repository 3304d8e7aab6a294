--#include lib/line
--#include lib/variadic

-- A reply names tickets in one string, a row each: outcome|key|rank|record.
local function rowOf(queue, outcome, key, record, knownRank)
  if not record then return 'ticket_not_found' end
  local lane = string.match(record, '^w([^|]*)')
  local rank = lane and (knownRank or rankOf(queue, lane, key))
  return outcome .. '|' .. key .. '|' .. (rank and string.format('%d', rank) or '') .. '|' .. record
end

local function describeKeys(queue, keys)
  local rows = fieldsOf(queue.keys.tickets, keys)
  for i, key in ipairs(keys) do rows[i] = rowOf(queue, '', key, rows[i]) end
  return table.concat(rows, '\n')
end
