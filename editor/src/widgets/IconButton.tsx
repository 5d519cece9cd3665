import type { MouseEvent } from "react";
import { Icon, type IconName } from "./Icon";

interface Props {
  icon: IconName;
  label: string;
  keys?: string;
  pressed?: boolean;
  disabled?: boolean;
  onClick(event: MouseEvent): void;
}

export function IconButton({ icon, label, keys, pressed, disabled, onClick }: Props) {
  const title = keys ? `${label} (${keys})` : label;
  return (
    <button
      type="button"
      className="icon-button nodrag"
      aria-label={label}
      title={title}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
