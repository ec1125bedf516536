import {
  ArrowSwitchIcon,
  DependabotIcon,
  GearIcon,
  GitBranchIcon,
  HistoryIcon,
  type Icon,
  InboxIcon,
  LogIcon,
  PulseIcon,
  QuoteIcon,
  SearchIcon,
  ShareAndroidIcon,
  ShieldCheckIcon,
  TagIcon,
} from "@primer/octicons-react";
import type { ComponentType } from "react";
import { Agent } from "../pages/agent/Agent";
import { Contradictions } from "../pages/contradictions/Contradictions";
import { Entities } from "../pages/entities/Entities";
import { Evidence } from "../pages/evidence/Evidence";
import { Explorer } from "../pages/explorer/Explorer";
import { Guard } from "../pages/guard/Guard";
import { Inbox } from "../pages/inbox/Inbox";
import { ReliedOn } from "../pages/relied/ReliedOn";
import { Search } from "../pages/search/Search";
import { Settings } from "../pages/settings/Settings";
import { Status } from "../pages/status/Status";
import { Timeline } from "../pages/timeline/Timeline";
import { WhatIf } from "../pages/whatif/WhatIf";
import { type PageName, usePlace } from "../place";

export const PAGES: Record<PageName, { title: string; icon: Icon; view: ComponentType }> = {
  timeline: { title: "Timeline", icon: HistoryIcon, view: Timeline },
  explorer: { title: "Explorer", icon: ShareAndroidIcon, view: Explorer },
  search: { title: "Search", icon: SearchIcon, view: Search },
  evidence: { title: "Evidence", icon: QuoteIcon, view: Evidence },
  guard: { title: "Guard", icon: ShieldCheckIcon, view: Guard },
  agent: { title: "Agent", icon: DependabotIcon, view: Agent },
  whatif: { title: "What-if", icon: GitBranchIcon, view: WhatIf },
  relied: { title: "Relied on", icon: LogIcon, view: ReliedOn },
  inbox: { title: "Inbox", icon: InboxIcon, view: Inbox },
  contradictions: { title: "Contradictions", icon: ArrowSwitchIcon, view: Contradictions },
  entities: { title: "Entities", icon: TagIcon, view: Entities },
  settings: { title: "Settings", icon: GearIcon, view: Settings },
  status: { title: "Status", icon: PulseIcon, view: Status },
};

export const GROUPS: Record<string, PageName[]> = {
  Look: ["timeline", "explorer", "search", "evidence"],
  Check: ["guard", "agent", "whatif", "relied"],
  Maintain: ["inbox", "contradictions", "entities", "settings", "status"],
};

export function usePageName(): PageName {
  const { page } = usePlace();
  return page && Object.hasOwn(PAGES, page) ? page : "timeline";
}
