joint chat(Friend) {
    role Opener. role Friend : not grudge(Opener).
    execute Opener { true -> move_to(Friend); say("Any news?"); .together; .together; say("Well!"); .done. }
    execute Friend { true -> .together; say("The mill burned down."); .together; stand(Opener). }
    terminate failure { say("Another time.") }
}
