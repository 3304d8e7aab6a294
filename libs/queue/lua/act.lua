#!lua flags=allow-oom
-- Applies actions to single tickets. Each is safe to repeat.
-- Args: actions [{name, key, nonce?, note?, holdMs?}]; a holder's action names the ticket's nonce.
-- Result: rows, one for each action; the outcome 'refused' means that the ticket's state does not allow it.
--#include lib/transitions

-- Each returns whether the ticket's state allows it.
local ACTIONS = {}

function ACTIONS.leave(queue, ticket)
  if not hasEnded(ticket.state) then moveTo(queue, ticket, ticket.state == 'admitted' and 'finished' or 'left') end
  return true
end

function ACTIONS.remove(queue, ticket, action)
  if not hasEnded(ticket.state) then moveTo(queue, ticket, 'removed', action.note) end
  return true
end

function ACTIONS.admit(queue, ticket, action)
  if hasEnded(ticket.state) or queue.beforeOpening then return false end
  admit(queue, ticket, action.note or ticket.note)
  return true
end

function ACTIONS.requeue(queue, ticket)
  if ticket.state == 'admitted' or ticket.state == 'away' then moveTo(queue, ticket, 'waiting') end
  return ticket.state == 'waiting'
end

function ACTIONS.finish(queue, ticket)
  if ticket.state == 'admitted' then moveTo(queue, ticket, 'finished') end
  return ticket.state == 'finished'
end

function ACTIONS.show(queue, ticket)
  show(queue, ticket, true)
  return true
end

-- An admin's renewal names `holdMs` and has no end; a holder's stops at maxVisitMs. Neither shortens a visit.
function ACTIONS.renew(queue, ticket, action)
  local rules = queue.rules
  if action.nonce then show(queue, ticket, true) end
  if ticket.state ~= 'admitted' then return false end
  settleClaim(queue, ticket)
  local due = action.holdMs and queue.now + action.holdMs
    or math.min(queue.now + (rules.visitMs or math.huge), ticket.since + (rules.maxVisitMs or math.huge))
  if ticket.due and due > ticket.due then
    edit(queue, ticket)
    ticket.due = due < math.huge and due or nil
  end
  return true
end

return changeQueue(function(queue, args)
  local keys, outcomes, records = {}, {}, {}
  for i, action in ipairs(args.actions) do keys[i] = action.key end
  local tickets = loadTickets(queue, keys)
  for i, action in ipairs(args.actions) do
    local ticket = tickets[i]
    outcomes[i] = 'ticket_not_found'
    if ticket and (not action.nonce or string.match(ticket.identity, '^[^|]*') == action.nonce) then
      expireIfDue(queue, ticket)
      outcomes[i] = ACTIONS[action.name](queue, ticket, action) and '' or 'refused'
    end
  end
  flush(queue)
  for i, ticket in ipairs(tickets) do records[i] = ticket and outcomes[i] ~= 'ticket_not_found' and ticket.record end
  return { rows = describe(queue, keys, records, outcomes) }
end)
