import type { ComponentProps, MouseEvent } from "react";
import { go, href, type Place, usePlace } from "../place";

export function Link({ to, onClick, ...rest }: { to: Place } & ComponentProps<"a">) {
  function follow(event: MouseEvent<HTMLAnchorElement>) {
    onClick?.(event);
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(to);
  }
  return <a {...rest} href={href(to, usePlace())} onClick={follow} />;
}

/** A source's link is whatever its sender wrote, so only a web address is made to open. */
export function OutsideLink({ url }: { url: string }) {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return <span>{url}</span>;
  return (
    <a href={url} target="_blank" rel="noopener noreferrer">
      {url}
    </a>
  );
}
