--#include lib/line
--#include lib/variadic

local WAITING, BAR = string.byte('w|', 1, 2)

-- A reply's rows are columns, since Lua pays for every string that it builds. `records` holds false where there
-- is no ticket; `outcomes`, and `ranks` that are already known, may be left out.
local function describe(queue, keys, records, outcomes, ranks)
  ranks = ranks or {}
  for i = 1, #keys do
    local record = records[i] or ''
    if not ranks[i] then
      local state, next = string.byte(record, 1, 2)
      ranks[i] = state == WAITING and rankOf(queue, next == BAR and '' or string.match(record, '[^|]*', 2), keys[i]) or 0
    end
    records[i] = record
  end
  return { table.concat(keys, ','), table.concat(outcomes or {}, ','), table.concat(records, '\n'), ranks }
end

local function describeKeys(queue, keys)
  return describe(queue, keys, fieldsOf(queue.keys.tickets, keys))
end
