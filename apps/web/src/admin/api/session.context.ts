import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Caller, Scope } from '#protocol';
import type { AdminApi } from './admin.api.ts';

export interface Session {
  api: AdminApi;
  caller: Caller;
  /** Decides only what is shown. The server decides what is allowed. */
  may: (scope: Scope) => boolean;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  return useContext(SessionContext) as Session;
}
