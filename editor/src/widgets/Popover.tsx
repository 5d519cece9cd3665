import { useLayoutEffect, useRef, type ReactNode } from "react";
import { clamp } from "./drag";

interface Props {
  x: number;
  y: number;
  className: string;
  children: ReactNode;
  onClose(): void;
}

/** A box at a point of the window, and within it. A press elsewhere, or Escape, closes it. */
export function Popover({ x, y, className, children, onClose }: Props) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.left = `${clamp(x, 4, innerWidth - box.current.offsetWidth - 4)}px`;
    box.current.style.top = `${clamp(y, 4, innerHeight - box.current.offsetHeight - 4)}px`;
    (box.current.querySelector<HTMLElement>("input, button:enabled") ?? box.current).focus();
  }, [x, y]);
  return (
    <div
      className="veil"
      onPointerDown={(event) => event.target === event.currentTarget && onClose()}
      onContextMenu={(event) => event.preventDefault()}
      onKeyDown={(event) => {
        event.stopPropagation();
        if (event.key === "Escape") onClose();
      }}
    >
      <div ref={box} tabIndex={-1} className={`popover ${className}`}>
        {children}
      </div>
    </div>
  );
}
