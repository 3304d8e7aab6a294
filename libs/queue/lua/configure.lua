#!lua flags=allow-oom
-- Replaces the settings that the caller read with new ones.
-- Args: revision, the new one; config; rules; ifPeopleWait? and ifOpened?, the refusals to give in those cases.
--#include lib/queue
--#include lib/line
--#include lib/feed

return withQueue(function(queue, args)
  if args.ifOpened and not queue.beforeOpening then return { refusal = args.ifOpened } end
  if args.ifPeopleWait and waitingOrAway(queue) > 0 then return { refusal = args.ifPeopleWait } end
  -- Presence was written only as often as the old limit needed, so a shorter one starts from now.
  if (args.rules.absentMs or math.huge) < (queue.rules.absentMs or math.huge) then
    queue.tally.allSeenAt = queue.presence
  end
  -- The time zone may have changed, so the next join asks when the day ends.
  queue.tally.dayEndsAt = 0
  redis.call('HSET', queue.keys.meta,
    'revision', args.revision, 'config', args.config, 'rules', cmsgpack.pack(args.rules), 'tally', cmsgpack.pack(queue.tally))
  wakeWatchers(queue)
  return { wake = true }
end)
