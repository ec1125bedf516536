import { MoonIcon, SunIcon } from "@primer/octicons-react";
import { useState } from "react";

const NAME = "erstwhile.theme";

export function applyTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(NAME) ?? "";
}

function systemTheme(): string {
  return matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
}

export function ThemeSwitch() {
  const [theme, setTheme] = useState(() => localStorage.getItem(NAME) ?? systemTheme());
  const other = theme === "dark" ? "light" : "dark";

  function flip() {
    // Flipping back to the system's theme means following the system again.
    if (other === systemTheme()) localStorage.removeItem(NAME);
    else localStorage.setItem(NAME, other);
    applyTheme();
    setTheme(other);
  }

  return (
    <button type="button" className="nav-item" onClick={flip}>
      {other === "dark" ? <MoonIcon /> : <SunIcon />}
      {other === "dark" ? "Dark theme" : "Light theme"}
    </button>
  );
}
