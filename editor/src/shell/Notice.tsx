import { useEffect } from "react";
import { useUI } from "../state/ui";

const dismiss = () => useUI.setState({ notice: undefined });

export function Notice() {
  const notice = useUI((ui) => ui.notice);
  useEffect(() => {
    const timer = setTimeout(dismiss, 2000 + 60 * (notice?.text.length ?? 0) * (notice?.error ? 2 : 1));
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    notice && (
      <div className={notice.error ? "notice error" : "notice"} role="alert" onClick={dismiss}>
        {notice.text}
      </div>
    )
  );
}
