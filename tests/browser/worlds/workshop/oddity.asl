!chat.

+!chat <- say("<img src=x><b>bold</b>"); .wait(1s); !chat.
