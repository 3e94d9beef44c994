"use strict";

// The clipboard API is missing on a page served over plain HTTP, where the older command works.
async function copy(pre) {
    getSelection().selectAllChildren(pre);
    try {
        await navigator.clipboard.writeText(pre.textContent);
        return true;
    } catch {
        return document.execCommand("copy");
    }
}

for (const pre of document.querySelectorAll(".command pre")) {
    const button = document.createElement("button");
    button.textContent = "Copy";
    button.addEventListener("click", async () => {
        button.textContent = (await copy(pre)) ? "Copied" : "Selected";
        setTimeout(() => (button.textContent = "Copy"), 2000);
    });
    pre.after(button);
}
