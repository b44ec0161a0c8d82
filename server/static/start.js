// Loads the app, and says so if that fails. It imports nothing itself, and so runs also where the app cannot.

import("./main.js").catch((error) => {
  const notice = Object.assign(document.createElement("p"), {
    className: "notice bad",
    textContent: `The app could not be loaded: ${error.message}. Reload the page. It needs a browser of 2024 or later.`,
  });
  notice.setAttribute("role", "alert");
  document.getElementById("main").append(notice);
});
