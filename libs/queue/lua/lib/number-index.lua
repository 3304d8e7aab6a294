--#include lib/stamp

-- Finds a ticket by its number. The tickets of one join call have consecutive numbers and stamps, so one stream
-- entry, <day>-<last sequence>, stands for a run of them and costs a ticket next to nothing.
local LONGEST_RUN = 16

local function partsOfNumber(number)
  return tonumber(string.sub(number, 1, 4), 16), tonumber(string.sub(number, 5), 16)
end

local function indexNumbers(queue, issued)
  local first = 1
  while first <= #issued do
    local last = math.min(first + LONGEST_RUN - 1, #issued)
    while string.sub(issued[last].number, 1, 4) ~= string.sub(issued[first].number, 1, 4) do last = last - 1 end
    local day, sequence = partsOfNumber(issued[last].number)
    redis.call('XADD', queue.keys.numbers, string.format('%d-%d', day, sequence), issued[last].key, last - first + 1)
    first = last + 1
  end
end

-- The run that holds this number, if any, and the key that the number has in it.
local function runOf(queue, day, sequence)
  local entry = redis.call('XRANGE', queue.keys.numbers, string.format('%d-%d', day, sequence), day, 'COUNT', 1)[1]
  if not entry then return nil end
  local run = { id = entry[1], lastStamp = tonumber(entry[2][1], 16), size = tonumber(entry[2][2]) }
  local before = string.match(run.id, '%d+$') - sequence
  if before >= run.size then return nil end
  return run, keyOfStamp(run.lastStamp - before)
end

local function isDeserted(queue, run)
  for before = 0, run.size - 1 do
    if redis.call('HEXISTS', queue.keys.tickets, keyOfStamp(run.lastStamp - before)) == 1 then return false end
  end
  return true
end

-- Call once the tickets' records are gone. A run goes with its last ticket.
local function unindexNumbers(queue, tickets)
  local checked = {}
  for _, ticket in ipairs(tickets) do
    local run = runOf(queue, partsOfNumber(ticket.number))
    if run and not checked[run.id] then
      checked[run.id] = true
      if isDeserted(queue, run) then redis.call('XDEL', queue.keys.numbers, run.id) end
    end
  end
  if redis.call('XLEN', queue.keys.numbers) == 0 then redis.call('DEL', queue.keys.numbers) end
end
