--#include lib/memo
--#include lib/stamp

-- The limits on users who join by themselves, with an invite.
local LONGEST_INVITE_MS, MINUTE_MS, TICKETS_PER_MINUTE = 30 * 86400 * 1000, 60 * 1000, 10

-- Kept apart from the ticket, which may be forgotten while an old invite is still good.
local function noteRemoval(queue, ticket)
  if ticket.visitor and string.sub(ticket.visitor, 1, 1) == 'u' then
    remember(queue, 'removed:' .. ticket.visitor, queue.now, LONGEST_INVITE_MS)
  end
end

-- When this user's tickets of the last minute were made. A first ticket needs no memo: it tells its own time.
local function recentJoins(queue, visitor, held)
  local times, recent = recall(queue, 'joins:' .. visitor), {}
  for _, time in ipairs(times or { held and timeOfKey(held.key) }) do
    if time > queue.now - MINUTE_MS then recent[#recent + 1] = time end
  end
  return recent
end

-- A refusal, or else the times to pass to noteJoin once the ticket is made.
local function checkInvited(queue, visitor, held, invitedAt)
  if (recall(queue, 'removed:' .. visitor) or -math.huge) >= invitedAt then return 'invite_outdated' end
  local recent = recentJoins(queue, visitor, held)
  if #recent >= TICKETS_PER_MINUTE then return 'user_rate_limited' end
  return nil, recent
end

local function noteJoin(queue, visitor, recent)
  if #recent == 0 and (queue.rules.retentionMs or MINUTE_MS) >= MINUTE_MS then return end
  recent[#recent + 1] = queue.now
  remember(queue, 'joins:' .. visitor, recent, MINUTE_MS)
end
