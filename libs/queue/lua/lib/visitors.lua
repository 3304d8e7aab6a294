--#include lib/transitions

-- The latest ticket of each known visitor among the entrants.
local function latestTickets(queue, entrantVisitors)
  local visitors, holders, keys, latest = {}, {}, {}, {}
  for _, visitor in ipairs(entrantVisitors) do visitors[#visitors + 1] = visitor or nil end
  for i, key in ipairs(fieldsOf(queue.keys.visitors, visitors)) do
    if key then holders[#holders + 1], keys[#keys + 1] = visitors[i], key end
  end
  for i, ticket in ipairs(loadTickets(queue, keys)) do
    if ticket then
      expireIfDue(queue, ticket)
      latest[holders[i]] = ticket
    end
  end
  return latest
end
