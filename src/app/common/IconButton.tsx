import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface Props extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
}

export const IconButton = ({ icon: Icon, label, className = "", ...rest }: Props): ReactNode => (
  <button className={`icon-button ${className}`} aria-label={label} title={label} {...rest}>
    <Icon aria-hidden />
  </button>
);
