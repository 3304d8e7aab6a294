#!lua
-- Gives each entrant a ticket at the back of its lane, or the live ticket that it already holds.
-- Args: entrants [{identity, lane, start, visitor?, repeatOnly?}]; together (all or none); operation?; days?.
-- Result: rows, one for each entrant in order; a new ticket's outcome is 'new'.
-- Or daysFrom, a time whose local day the caller must supply in a second call; nothing has been written then.
--#include lib/transitions
--#include lib/operation
--#include lib/number
--#include lib/alias

-- The latest ticket of each known visitor among the entrants.
local function latestTickets(queue, entrants)
  local visitors, holders, keys, latest = {}, {}, {}, {}
  for _, entrant in ipairs(entrants) do visitors[#visitors + 1] = entrant.visitor end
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

local function refusalOf(queue, entrant, room)
  if queue.rules.status == 'closed' then return 'queue_closed' end
  if room <= 0 then return 'queue_full' end
  return entrant.repeatOnly and 'rate_limited'
end

-- A ticket or a refusal for each entrant, the new tickets, and how many arrived in each lane. Nothing is written.
local function issueTickets(queue, entrants, days)
  local latest, answers, issued, arrivals = latestTickets(queue, entrants), {}, {}, {}
  local room = (queue.rules.maxWaiting or math.huge) - lineOf(queue).waiting
  local stamp = tonumber(queue.tally.lastKey, 16)
  for i, entrant in ipairs(entrants) do
    local held = latest[entrant.visitor]
    answers[i] = held and not hasEnded(held.state) and held or refusalOf(queue, entrant, room - #issued)
    if not answers[i] then
      stamp = nextStamp(stamp, queue.now)
      local time = math.floor(stamp / 1024)
      local number = nextNumber(queue.tally, time, days)
      if not number then return { daysFrom = time } end
      arrivals[entrant.lane] = (arrivals[entrant.lane] or 0) + 1
      local ticket = {
        key = keyOfStamp(stamp), state = 'waiting', lane = entrant.lane, since = queue.now, note = '', score = '',
        visitor = entrant.visitor or '', alias = held and held.alias, number = number, identity = entrant.identity,
        was = false, entrant = i, arrival = arrivals[entrant.lane], start = entrant.start,
      }
      queue.edited[#queue.edited + 1], issued[#issued + 1], answers[i] = ticket, ticket, ticket
      if entrant.visitor then latest[entrant.visitor] = ticket end
    end
  end
  return { answers = answers, issued = issued, arrivals = arrivals }
end

local function enrol(queue, issued)
  local visitors = {}
  for _, ticket in ipairs(issued) do
    queue.loaded[ticket.key], queue.tally.lastKey = ticket, ticket.key
    if ticket.visitor ~= '' then visitors[#visitors + 1], visitors[#visitors + 2] = ticket.visitor, ticket.key end
  end
  queue.tally.joined = queue.tally.joined + #issued
  claimAliases(queue, issued)
  callForAll('HSET', queue.keys.visitors, visitors)
end

-- Newcomers are the last in their lanes, so their ranks follow from the lanes' sizes.
local function describeAnswers(queue, answers, arrivals)
  local rows, line = {}, lineOf(queue)
  for i, ticket in ipairs(answers) do
    if type(ticket) == 'string' then
      rows[i] = ticket
    else
      local lane = ticket.lane
      local rank = ticket.arrival and line.ahead[lane] + line.size[lane] - arrivals[lane] + ticket.arrival
      rows[i] = rowOf(queue, ticket.entrant == i and 'new' or '', ticket.key, ticket.record, rank)
    end
  end
  return table.concat(rows, '\n')
end

return changeQueue(function(queue, args)
  local memory, reused = recallOperation(queue, args.operation)
  if reused then return KEY_REUSED end
  if memory then return { rows = describeKeys(queue, memory.keys) } end

  local plan = issueTickets(queue, args.entrants, args.days)
  if plan.daysFrom then return plan end
  if args.together then
    local keys = {}
    for i, answer in ipairs(plan.answers) do
      if type(answer) == 'string' then return { refusal = answer } end
      keys[i] = answer.key
    end
    rememberOperation(queue, args.operation, { keys = keys })
  end
  enrol(queue, plan.issued)
  flush(queue)
  return { rows = describeAnswers(queue, plan.answers, plan.arrivals) }
end)
