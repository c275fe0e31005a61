// The Print button of an adventure's booklet.

document.getElementById("print").addEventListener("click", () => window.print());
